"""Distributions, intervals, and when to stop playing."""
