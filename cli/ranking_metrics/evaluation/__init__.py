"""`ranking-metrics evaluate`: runs the package on a person's own files. See docs/evaluate.md."""
