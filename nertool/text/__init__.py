"""Normalisation with offsets, language, sentences and units."""
