"""Where the tables of a page start and end."""
