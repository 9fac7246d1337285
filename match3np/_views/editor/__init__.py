"""The level editor, a notebook widget."""
