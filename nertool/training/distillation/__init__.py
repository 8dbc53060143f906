"""Teaching a small model from larger ones."""
