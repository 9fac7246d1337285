"""The public interface as text. `python -m tests.manual.interface` writes the snapshot anew."""

import dataclasses
import enum
import inspect
from pathlib import Path

import click
import pandas as pd

import match3np as m3
import match3np.env
from match3np._cli import commands as cli

SNAPSHOT = Path(__file__).with_name("interface.txt")
MODULES = (m3, m3.bots, m3.plot, match3np.env)
CONSTRUCTED = (m3.Level, m3.Game, m3.Move, m3.Position, m3.env.Match3Env, m3.env.Match3VectorEnv)


def signature(function, *, is_method=False):
    """Without annotations, whose text differs between versions of Python and NumPy."""
    parameters = list(inspect.signature(function).parameters.values())[is_method:]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def commands():
    return {name: cli.group.get_command(None, name) for name in cli.COMMANDS}


def text():
    objects = samples()
    blocks = [_describe(module, name, objects) for module in MODULES for name in sorted(module.__all__)]
    blocks += [[f"what {source} gives", *members(type(value), value)] for source, value in _unnamed(objects).items()]
    blocks += [[f"columns of {source}", *_indented(table.columns)] for source, table in _tables(objects).items()]
    blocks += [
        [f"keys of {kind.__name__}.summary()", *_indented(sample.summary())]
        for kind, sample in objects.items()
        if hasattr(kind, "summary")
    ]
    blocks += [
        [f"$ match3np {name}".strip(), *_indented(map(_parameter, command.params))]
        for name, command in {"": cli.group, **commands()}.items()
    ]
    return "".join(f"{line}\n" for block in blocks for line in block)


def samples():
    """One object of each class that sets attributes as it is made."""
    level, few = m3.Level(name="A", moves=8, goals={"red": 10}), {"n_games": 200, "rng": 0}
    levels = [level, level.replace(name="B", moves=10)]
    wins = [m3.simulate(each, "human", **few).n_wins for each in levels]
    results = m3.simulate(level, **few)
    game = results.replay(0)
    objects = [level, results, results.score, results.bot, game, game.position, game.turns[0], game.turns[0].waves[0]]
    objects += [m3.compare(*levels, **few), m3.tune(level, 0.5, tolerance=0.5, **few)]
    objects += [m3.calibrate(pd.DataFrame({"level": ["A", "B"], "attempts": 200, "wins": wins}), levels, **few)]
    objects += [m3.retune(level, 0.5, tolerance=1, **few), m3.suggest(level, 0.5, tolerance=1, **few)]
    objects += [m3.luck(level, **few)]
    objects += [m3.env.Match3Env(level), m3.env.Match3VectorEnv(level, 2)]
    return {type(each): each for each in objects}


def _unnamed(samples):
    """The objects whose classes are not public."""
    level = samples[m3.Level]
    return {
        "resolve": m3.resolve(m3.random_boards(1, rng=0), refill=False),
        "draw": m3.draw(level),
        "editor": m3.editor(level),
        "widget": m3.widget(level, rng=0),
        "Game.goals[i]": samples[m3.Game].goals[0],
        "Results.best_runs": samples[m3.Results].best_runs(),
    }


def _tables(samples):
    level, results, fit = samples[m3.Level], samples[m3.Results], samples[m3.Calibration]
    return {
        "Results.games": results.games,
        "Results.goals": results.goals,
        "Results.win_rate_by_moves()": results.win_rate_by_moves(),
        "sweep()": m3.sweep(level, n_games=1, rng=0),
        "Tuning.trials": samples[m3.Tuning].trials,
        "Calibration.levels": fit.levels,
        "Calibration.predict()": fit.predict(level),
        "read_plays()": m3.read_plays(fit.levels),
        "funnel()": m3.funnel(level, n_games=200, rng=0),
        "check()": m3.check(level),
        "Game.rank_moves()": m3.Game(level, rng=0).rank_moves(n_games=1, rng=0),
        "Retuning.table": samples[m3.Retuning].table,
        "Advice.edits": samples[m3.Advice].edits,
    }


def _describe(module, name, samples):
    value, title = getattr(module, name), f"{module.__name__}.{name}"
    if inspect.ismodule(value):
        return [f"module {title}"]
    if not callable(value):
        return [f"{title} =", *_indented(value)]
    if not inspect.isclass(value):
        return [f"def {title}{signature(value)}"]
    if issubclass(value, enum.Enum):
        return [f"enum {title}", *_indented(f"{each.name} = {each.value}" for each in value)]
    if issubclass(value, BaseException):
        return [f"exception {title}({', '.join(base.__name__ for base in value.__bases__)})"]
    return [f"class {title}{signature(value) if value in CONSTRUCTED else ''}", *members(value, samples.get(value))]


def members(kind, sample):
    """Our own public attributes: those that other libraries' base classes bring change with their releases."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("match3np")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    if not hasattr(sample, "traits"):  # a widget's own state is its library's
        names |= set(getattr(sample, "__dict__", ()))
    in_order = getattr(kind, "_fields", ())  # of a named tuple, which can be unpacked
    lines = [f"[{index}] {name}" for index, name in enumerate(in_order)]
    for name in sorted(name for name in names - set(in_order) if not name.startswith("_")):
        member = inspect.getattr_static(kind, name, None)
        lines.append(name + (signature(member, is_method=True) if inspect.isfunction(member) else ""))
    return _indented(lines)


def _parameter(parameter):
    if isinstance(parameter, click.Argument):
        name = parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
        words = [name if parameter.required else f"[{name}]"]
    else:
        words = [", ".join(parameter.opts) + ("" if parameter.is_flag else " VALUE")]
        words += ["required"] * parameter.required + ["repeats"] * parameter.multiple
    # Releases of click differ in what stands for no default.
    if isinstance(parameter.default, str | int | float | list) and parameter.default is not False:
        words.append(f"default {parameter.default!r}")
    return "; ".join(words)


def _indented(lines):
    return [f"    {line}" for line in lines]


if __name__ == "__main__":
    SNAPSHOT.write_text(text(), encoding="utf-8")
