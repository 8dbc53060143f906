"""Scores, error analysis and significance."""
