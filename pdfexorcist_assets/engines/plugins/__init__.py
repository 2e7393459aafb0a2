"""Engines that are asked only when they are named: users' functions, Camelot, Tabula and a vision model."""
