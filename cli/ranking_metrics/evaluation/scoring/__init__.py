"""Step 2: the package's macros score and compare what was read."""
