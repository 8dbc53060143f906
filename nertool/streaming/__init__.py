"""Tagging files and pipes: bytes are cut into blocks, and each block is read, tagged and written alone."""
