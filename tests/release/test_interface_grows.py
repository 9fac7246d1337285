"""Programs written against the first release keep working: today's interface holds all of that one's."""

import ast
import re

import pytest

from tests.manual import interface
from tests.release.digests import RECORDED

_CALL = re.compile(r"((?:def |class )?[\w.]+)(\(.*\))")


def entries(text):
    """Each line, as {(heading, name): the rest}."""
    found, heading = {}, ""
    for line in text.splitlines():
        call = _CALL.fullmatch(line.strip())
        name, rest = call.groups() if call else (line.strip(), "")
        if not line.startswith(" "):
            heading = name
        elif heading.startswith("$"):
            name, _, rest = name.partition("; ")
        found[heading, name] = rest
    return found


def parameters(signature):
    """The positional ones and those by keyword only, each as {name: its default or None}, and the starred ones."""
    arguments = ast.parse(f"def f{re.sub('<.*?>', '...', signature)}: pass").body[0].args
    in_order = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(in_order) - len(arguments.defaults)) + arguments.defaults

    def named(names, values):
        return {name.arg: value and ast.unparse(value) for name, value in zip(names, values, strict=True)}

    starred = {star for star, given in (("*", arguments.vararg), ("**", arguments.kwarg)) if given}
    return named(in_order, defaults), named(arguments.kwonlyargs, arguments.kw_defaults), starred


def takes_all_calls(old, new):
    (old_order, old_keywords, old_stars), (new_order, new_keywords, new_stars) = parameters(old), parameters(new)
    before, after = old_order | old_keywords, new_order | new_keywords
    return (
        list(new_order)[: len(old_order)] == list(old_order)
        and old_stars <= new_stars
        and all(name in after and default in (None, after[name]) for name, default in before.items())
        and all(default is not None for name, default in after.items() if name not in before)
    )


def allows(old, new):
    """Whether a flag or argument can be given as before."""
    old, new = (set(filter(None, each.split("; "))) for each in (old, new))
    return old - {"required"} <= new and "required" not in new - old


def breaks(old_text, new_text):
    old, new = entries(old_text), entries(new_text)
    found = [key for key, rest in new.items() if key not in old and (key[0], key[0]) in old and rest == "required"]
    for (heading, name), rest in old.items():
        today = new.get((heading, name), new.get((heading, f"[{name}]")))
        if today is None or not (takes_all_calls if rest.startswith("(") else allows)(
            rest, today or "()" * rest.startswith("(")
        ):
            found.append((heading, name))
    return found


def test_nothing_of_the_first_release_has_changed_or_gone():
    assert breaks((RECORDED / "interface.txt").read_text(encoding="utf-8"), interface.text()) == []


@pytest.mark.parametrize(
    ("old", "new", "is_broken"),
    [
        ("def m.f(a, b=1, *, c=2)", "def m.f(a, b=1, d=0, *, e=None, c=2)", False),
        ("def m.f(a, b=1)", "def m.f(a, d=0, b=1)", True),
        ("def m.f(a, b=1)", "def m.f(a, b=2)", True),
        ("def m.f(a, b=1)", "def m.f(a, *, b=1)", True),
        ("def m.f(a)", "def m.f(a, *, b)", True),
        ("class m.A\n    x\n    y()", "class m.A\n    w\n    x\n    y(n=1)", False),
        ("class m.A\n    x\nclass m.B", "class m.A\nclass m.B\n    x", True),
        ("$ m run\n    --n VALUE; required", "$ m run\n    --n VALUE\n    --json", False),
        ("$ m run\n    --n VALUE; default 1", "$ m run\n    --n VALUE; default 2", True),
        ("$ m run", "$ m run\n    --n VALUE; required", True),
    ],
)
def test_what_counts_as_a_break(old, new, is_broken):
    assert bool(breaks(old, new)) == is_broken
