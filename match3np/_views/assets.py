"""The scripts, style sheets and templates in the folder `web`."""

from importlib.resources import files

PLAYER_SCRIPTS = ("board.js", "player.js")


def asset(*names: str) -> str:
    """The text of those files, end to end."""
    return "\n".join((files(__package__) / "web" / name).read_text(encoding="utf-8") for name in names)
