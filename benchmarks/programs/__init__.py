"""The programs that the sections time, each run as a process of its own."""
