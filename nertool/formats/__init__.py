"""File formats, one a file. `registry` lists them, and every command reads and writes through it."""
