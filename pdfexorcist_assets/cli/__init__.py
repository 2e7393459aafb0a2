"""The `exorcist` command."""
