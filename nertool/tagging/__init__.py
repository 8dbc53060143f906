"""Running stored models on text. Never imports torch."""
