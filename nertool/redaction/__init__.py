"""Hiding names, and giving each file back in its own format."""
