"""Recipes: everything that training chooses when the user does not."""
