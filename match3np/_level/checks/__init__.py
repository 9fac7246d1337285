"""What keeps a level from loading, and what its designer will want to know."""
