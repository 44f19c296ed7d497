"""Step 3: the answer as text, as files and as a page."""
