"""Making and firing specials."""
