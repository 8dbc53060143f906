"""Text in, arrays out: the one featuriser of training and tagging."""
