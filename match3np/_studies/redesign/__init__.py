"""What the studies that change levels share: edits to boards and settings, and the playing of many drafts."""
