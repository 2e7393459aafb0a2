"""Proposes whole tables from the words and marks of a page."""
