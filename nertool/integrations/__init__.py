"""nertool inside other frameworks."""
