"""The second step: from the text of a sheet to a table with a typed column for each role."""
