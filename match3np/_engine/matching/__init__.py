"""Matches, and the moves that make them."""
