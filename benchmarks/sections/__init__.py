"""One module for each section. Its `measure` gives tables, and its docstring the method."""
