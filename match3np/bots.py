"""Models of players, and the means to write your own. See docs/bots.md."""

from match3np._batch.observing import PLANE_NAMES
from match3np._batch.trait_planes import TRAIT_PLANE_NAMES
from match3np._bots.bot import Bot, greedy, human, lookahead, planner, policy, random

__all__ = ["PLANE_NAMES", "TRAIT_PLANE_NAMES", "Bot", "greedy", "human", "lookahead", "planner", "policy", "random"]
