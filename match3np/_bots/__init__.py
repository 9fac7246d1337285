"""Bots, and the loop in which they play whole games."""
