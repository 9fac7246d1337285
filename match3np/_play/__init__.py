"""Single games and batches: the only code that packs and unpacks engine state."""
