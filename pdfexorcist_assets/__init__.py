"""Turn recurring reports into checked data: engines vote on each cell and printed totals gate it."""
