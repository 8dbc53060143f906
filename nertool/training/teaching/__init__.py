"""Fine-tuning a Hugging Face encoder into a teacher."""
