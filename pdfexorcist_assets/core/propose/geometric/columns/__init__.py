"""Where the columns of a table are."""
