"""What printed text says: numbers, dates, labels, and how a message names a place."""
