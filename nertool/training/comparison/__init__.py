"""Training variants over seeds and sizes, and reporting how they differ."""
