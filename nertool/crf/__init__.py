"""Tag schemes, exact inference and batching, for training and tagging alike. Never imports torch."""
