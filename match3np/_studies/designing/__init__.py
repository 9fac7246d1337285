"""The studies that bring levels to a target win rate, and the search that they share."""
