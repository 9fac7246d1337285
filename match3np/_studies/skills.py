"""Bots that have a skill."""

from match3np._bots.bot import Bot, bot_from_dict, bot_to_dict


def at_skill(bot: Bot, skill: float) -> Bot:
    """The same bot, with another skill."""
    if "skill" not in bot.settings:
        raise ValueError(f"bot is {bot}, but must be one that has a skill: human or planner")
    return bot_from_dict({**bot_to_dict(bot), "skill": float(skill)})
