"""`evaluate`, in three steps: reading, scoring and showing."""
