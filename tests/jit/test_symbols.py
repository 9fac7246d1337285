"""A name changes with everything that the code depends on. Otherwise stale code would run without a word."""

from types import ModuleType

import pytest

from match3np._jit.symbols import symbol_for

SOURCE = """
import enum
from typing import Annotated, NamedTuple
import numpy as np
from numba import types
from numba.extending import intrinsic
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import INT, primitive

LIMIT, UNUSED, TABLE, SHIFT, FACTOR = 10, 0, np.arange(5000), 2, 3
other.MASK, other.UNUSED = 255, 0

class Kind(enum.IntEnum):
    PLAIN = 1

class Pair(NamedTuple):
    low: int
    high: int

class Inner(Struct):
    first: int
    second: int

class Outer(Struct):
    inner: Annotated[Row[Inner], 4]

outer_in = viewer(Outer)

class Emitter:
    @classmethod
    def shifted(cls, builder, x):
        return builder.shl(x, x.type(SHIFT))

@primitive(INT, INT)
def shifted(builder, x):
    return Emitter.shifted(builder, x)

@intrinsic
def scaled(_, x):
    return x(x), lambda context, builder, signature, given: builder.mul(given[0], given[0].type(FACTOR))

@inline
def leaf(x):
    return min(x, LIMIT) + 1 & other.MASK

def work(memory):
    # a remark
    pair = Pair(leaf(TABLE[2500]), Kind.PLAIN)
    return shifted(scaled(pair.low)) + outer_in(memory, 0).inner[0].first
"""


def symbol(source):
    module = ModuleType("edited")
    module.other = ModuleType("other")
    exec(source, vars(module))
    return symbol_for(module.work, ())


EDITS = {
    "a callee's body": ("+ 1 &", "+ 2 &"),
    "a callee's builtin": ("min(", "max("),
    "a callee's decorator": ("@inline", "@subroutine"),
    "a constant": ("= 10,", "= 11,"),
    "a constant's type": ("= 10,", "= 10.0,"),
    "another module's constant": ("= 255,", "= 127,"),
    "the middle of a table": ("np.arange(5000)", "np.arange(5000) * (np.arange(5000) != 2500)"),
    "an enum": ("PLAIN = 1", "PLAIN = 2"),
    "a named tuple's order": ("low: int\n    high: int", "high: int\n    low: int"),
    "an inner struct's order": ("first: int\n    second: int", "second: int\n    first: int"),
    "a field's type": ("first: int", "first: float"),
    "a primitive's helper": ("builder.shl", "builder.lshr"),
    "a primitive's constant": (", 2, 3", ", 4, 3"),
    "a primitive's types": ("@primitive(INT, INT)", "@primitive(types.uint64, INT)"),
    "an intrinsic's constant": (", 2, 3", ", 2, 5"),
}
HARMLESS = {
    "a comment": ("# a remark", "# another\n\n"),
    "an unused constant": ("10, 0,", "10, 1,"),
    "another module's unused constant": ("255, 0", "255, 1"),
}


@pytest.mark.parametrize("edit", [*EDITS, *HARMLESS])
def test_an_edit_changes_the_name_unless_it_is_harmless(edit):
    old, new = (EDITS | HARMLESS)[edit]
    assert SOURCE.count(old) == 1
    assert (symbol(SOURCE.replace(old, new)) == symbol(SOURCE)) == (edit in HARMLESS)
