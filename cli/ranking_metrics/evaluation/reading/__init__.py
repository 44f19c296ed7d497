"""Step 1: from files and frames to the tables `results`, `judgments` and `trusted`."""
