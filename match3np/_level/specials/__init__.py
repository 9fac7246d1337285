"""Specials and their pairs, as rows of effects."""
