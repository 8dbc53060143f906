"""Preparation, training, comparison and distillation."""
