"""The commands: one thin Typer function a file."""
