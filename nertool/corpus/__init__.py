"""Annotated documents, and the formats they are read from and written to."""
