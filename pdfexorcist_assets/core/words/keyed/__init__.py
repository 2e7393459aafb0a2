"""Cells that a parser names by key. They pair by that key, so only their characters are voted."""
