"""Effects: their cues, shapes and aims, their strikes within a wave, and their changes after it."""
