"""Who and what is mentioned, and how often."""
