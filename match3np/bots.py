"""Models of players, and the means to write your own. See docs/bots.md."""

from match3np._bots.bot import Bot, expert, greedy, human, lookahead, planner, policy, random
from match3np._play.observations import PLANE_NAMES

__all__ = ["PLANE_NAMES", "Bot", "expert", "greedy", "human", "lookahead", "planner", "policy", "random"]
