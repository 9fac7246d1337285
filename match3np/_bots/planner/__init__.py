"""The planner: it foresees the cascades among the tiles that it can see, and the move that they leave it."""
