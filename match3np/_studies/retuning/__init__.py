"""Fitting a whole game to a difficulty curve."""
