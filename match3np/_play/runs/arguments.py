"""The arguments that all studies share, declared once. `simulate` documents them, and the commands' flags follow."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, NotRequired, TypeAlias, TypedDict, TypeVar, get_args

from match3np._bots.bot import DEFAULT_BOT, Bot, as_bot
from match3np._core.statistics import DEFAULT_GAMES, Stage, plan_stages
from match3np._engine.random import Rng
from match3np._level.game_file import Use
from match3np._level.level import Level, game_default
from match3np._play.runs.runner import Runner

Study = TypeVar("Study", bound=Callable[..., Any])
BotLike: TypeAlias = Bot | str | Callable[..., Any]


class RunArguments(TypedDict):
    """Each with its default."""

    use: NotRequired[Annotated[Use, None]]
    rng: NotRequired[Annotated[Rng, None]]
    precision: NotRequired[Annotated[float | None, None]]
    confidence: NotRequired[Annotated[float, 0.95]]
    workers: NotRequired[Annotated[int | None, None]]
    client: NotRequired[Annotated[Any, None]]
    progress: NotRequired[Annotated[bool | None, None]]


class StudyArguments(RunArguments):
    bot: NotRequired[Annotated[BotLike | None, None]]
    n_games: NotRequired[Annotated[int | None, None]]


def study(usual_games: int = DEFAULT_GAMES, *, without: str = "") -> Callable[[Study], Study]:
    """For a function that ends in `**shared: Unpack[...]`. It shows those in its signature, and always gets them all.

    `usual_games` are played if neither `n_games` nor `precision` is given.
    """

    def decorate(function: Any) -> Any:
        own = inspect.signature(function)
        *named, rest = own.parameters.values()
        declared = {
            name: get_args(*get_args(hint)) for name, hint in get_args(rest.annotation)[0].__annotations__.items()
        }
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
            for name, (kind, default) in sorted(
                declared.items(), key=lambda entry: entry[0] in RunArguments.__annotations__
            )
        ]
        signature = own.replace(parameters=[*named, *(each for each in shared if each.name != without)])

        @functools.wraps(function)
        def with_defaults(*arguments: Any, **keywords: Any) -> Any:
            try:
                given = signature.bind(*arguments, **keywords).arguments
            except TypeError as error:
                raise TypeError(f"{function.__name__}() {error}") from None
            given = {each.name: each.default for each in shared} | given
            if given.get("n_games") is None and given["precision"] is None:
                given["n_games"] = usual_games
            return function(**given)

        vars(with_defaults).update(__signature__=signature, _usual_games=usual_games)
        return with_defaults

    return decorate


def stages_of(n_games: int | None, shared: RunArguments, *, paired: bool = False) -> list[Stage]:
    return plan_stages(n_games, shared["precision"], shared["confidence"], paired=paired)


def runner_of(shared: RunArguments, *, has_own_bar: bool = False) -> Runner:
    return Runner(shared["workers"], shared["client"], False if has_own_bar else shared["progress"])


def bot_for(bot: BotLike | None, levels: Iterable[Level]) -> Bot:
    """The one that was asked for, or else that of the levels' game file, or else the usual one."""
    if bot is not None:
        return as_bot(bot)
    try:
        return as_bot(game_default("bot", levels) or DEFAULT_BOT)
    except ValueError as error:
        raise ValueError(f"for the game file's bot: {error}") from None
