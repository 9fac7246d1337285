"""Pieces entering the board, crossing it and leaving it."""
