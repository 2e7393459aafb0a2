"""The engines that see where tables and cells are, and read no characters."""
