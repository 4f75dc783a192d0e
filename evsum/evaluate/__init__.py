"""Measuring evsum on labelled corpora. The run-time path never imports this package."""
