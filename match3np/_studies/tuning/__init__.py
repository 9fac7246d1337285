"""Setting one level to a target win rate."""
