"""The networks, in torch, and their export."""
