"""From the engines' readings of one page to a Page of voted words."""
