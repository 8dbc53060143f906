"""Training, comparison and distillation."""
