"""Questions about difficulty, answered with intervals."""
