"""Tests a table against its printed totals and its recipe, and applies approvals."""
