"""Making levels in the style of others."""
