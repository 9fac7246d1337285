"""Level files: ours, and those of other games."""
