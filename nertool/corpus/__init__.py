"""Annotated corpora: their sources, splits, report and stored form."""
