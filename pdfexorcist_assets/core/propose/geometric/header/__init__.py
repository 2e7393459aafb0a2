"""Where a header ends, and which columns each name covers."""
