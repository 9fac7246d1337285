"""--bot FILE.py:NAME and MODULE:NAME. Only a flag can name code, and never a game file."""

import importlib
import importlib.util
import re
import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from match3np._bots.bot import BOT_NAMES, Bot, as_bot, is_nameless
from match3np._core.arguments import nearest

_OWN = re.compile(r"(?P<source>.+\.py|[A-Za-z_][\w.]*):(?P<name>[A-Za-z_]\w*)")


class BotType(click.ParamType):
    name = "bot"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        found = isinstance(value, str) and _OWN.fullmatch(value.strip())
        if not found or found["source"].lower() in BOT_NAMES:
            return value
        source, name = found.groups()
        try:
            module = _from_file(Path(source)) if source.endswith(".py") else importlib.import_module(source)
        except Exception as error:  # it is the user's code
            self.fail(f"{source} cannot be loaded: {type(error).__name__}: {error}", param, ctx)
        if not (isinstance(given := getattr(module, name, None), Bot) or callable(given)):
            own = [each for each, held in vars(module).items() if isinstance(held, Bot) or callable(held)]
            self.fail(f"{source} has no bot or policy function {name!r}{nearest(name, own)}", param, ctx)
        bot = as_bot(given)
        return replace(bot, name=name) if is_nameless(bot) else bot


def _from_file(path: Path) -> ModuleType:
    """It may import its neighbors. Under a name that no worker could import, it is pickled whole for a cluster."""
    spec = importlib.util.spec_from_file_location(f"{path.stem}_from_file", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        spec.loader.exec_module(module)
    finally:
        sys.modules.pop(spec.name)
    return module
