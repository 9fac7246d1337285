"""The Python reference and the table of commands, from the docstrings and the help texts."""

import ast
import inspect
import textwrap
from functools import reduce
from itertools import pairwise

import click

import match3np as m3
from tests.manual import interface

INTRODUCTION = """# Python reference

This page follows from the docstrings, and `help` on a name also explains each of its arguments. All that it does
not list is private, and so are the constructors that it does not show. Wherever a level is played, it can be a `Level`,
a path or a bundled level's name. `...` stands for the [arguments that the studies share](studies.md). Each `_ci` method
gives a figure's interval, and `summary()` is the dictionary that `--json` prints.
"""
SECTIONS = {
    "[Levels](levels.md)": "Level read_level write_level check example_level example_levels Format",
    "[Studies](studies.md)": "simulate Results Distribution compare Comparison sweep luck Luck",
    "[Designing](designing.md)": "tune Tuning retune Retuning suggest Advice generate",
    "[Players](players.md)": "read_plays calibrate Calibration funnel",
    "[Verifying](your-game.md#4-verify)": "verify Verification",
    "[Files](scaling.md#files)": "read_results read_progress write_table",
    "[Games](games.md)": "Game Move Position Special Turn Wave",
    "[Arrays](games.md#boards-as-arrays)": "resolve random_boards find_matches legal_move_mask has_move swap clear "
    "apply_gravity refill shuffle parse_board format_board",
    "[Pictures](pictures.md)": "draw widget editor write_report plot.*",
    "[Bots](bots.md)": "bots.*",
    "[Environments](gymnasium.md)": "env.*",
    "Errors": "LevelError IllegalMoveError Match3Warning",
}
# Their members are only named.
TOLD_IN_GUIDES = (
    m3.Level,
    m3.Format,
    m3.Move,
    m3.env.Match3Env,
    m3.env.Match3VectorEnv,
)
SHARED = {"bot", "n_games", "use", "rng", "precision", "confidence", "workers", "client", "progress"}
COMMON_FLAGS = {f"--{name}" for name in (*SHARED, "games", "seed", "scheduler", "output", "force", "json")}
SELF_EVIDENT = {"summary", "seed", "confidence", "precision", "level", "bot", "target", "mean", "median", "score"}
SELF_EVIDENT |= {"n_games", "n_wins", "n_cleared", "moves_used", "win_rate", "rules_version", "has_games", "value"}


def names_in(section):
    for name in SECTIONS[section].split():
        module, star, _ = name.partition("*")
        yield from (module + each for each in getattr(m3, module[:-1]).__all__) if star else [name]


def gist(docstring):
    """Its first paragraph, and any that lists a table's columns."""
    first, *rest = inspect.cleandoc(docstring).split("\n\n")
    columns = [paragraph for paragraph in rest if paragraph.startswith(("The columns", "The table has"))]
    return " ".join(" ".join([first, *columns]).split())


def call_of(value):
    if value is m3.Level:
        return "(**keys)"
    if inspect.isclass(value) and value not in interface.CONSTRUCTED:
        return ""
    signature = inspect.signature(value)
    is_study = {"bot", "n_games", "workers"} <= signature.parameters.keys()
    kept = [
        each
        for name, each in signature.parameters.items()
        if not (is_study and name in SHARED and each.kind == each.KEYWORD_ONLY)
    ]
    text = str(inspect.Signature([each.replace(annotation=each.empty) for each in kept]))
    return text.replace("'", '"')[:-1] + ", ..." * is_study + ")"


def field_docstrings(kind):
    """Python keeps none of a field, so they are read from the source."""
    body = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0].body
    pairs = [(one, other) for one, other in pairwise(body) if isinstance(one, ast.AnnAssign)]
    return {field.target.id: after.value.value for field, after in pairs if isinstance(after, ast.Expr)}


def member_lines(kind, sample):
    fields, only_named = field_docstrings(kind), []
    for member in (line.strip().replace("'", '"') for line in interface.members(kind, sample)):
        name = member.split("(")[0].split()[-1]
        found = inspect.getattr_static(kind, name, None)
        text = fields.get(name) or (found.__doc__ if hasattr(found, "__get__") else "")
        if text and kind not in TOLD_IN_GUIDES and name not in SELF_EVIDENT and not name.endswith("_ci"):
            yield f"  - `{member}`: {gist(text)}"
        else:
            only_named.append(f"`{name}`")
    if only_named:
        yield f"  - It {'' if kind in (*TOLD_IN_GUIDES, m3.Special) else 'also '}has {', '.join(only_named)}."


def python_reference():
    lines, samples = [INTRODUCTION], interface.samples()
    for section in SECTIONS:
        lines += [f"## {section}", ""]
        for name in names_in(section):
            if not callable(value := reduce(getattr, name.split("."), m3)):
                lines.append(
                    f"- **`{name}`** lists the [planes of an observation](gymnasium.md#observations) in order."
                )
                continue
            lines.append(f"- **`{name}`**{f'`{call}`' if (call := call_of(value)) else ''}: {gist(value.__doc__)}")
            if inspect.isclass(value) and not issubclass(value, BaseException):
                lines += member_lines(value, samples.get(value))
        lines.append("")
    return "\n".join(lines)


def commands_table():
    yield "Command", "Purpose", "Its other flags"
    for name, command in interface.commands().items():
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        flags = [each.opts[0] for each in command.params if isinstance(each, click.Option)]
        own = " ".join(f"`{flag}`" for flag in flags if flag not in COMMON_FLAGS)
        yield f"`{' '.join([name, *arguments])}`", command.get_short_help_str(200), own
