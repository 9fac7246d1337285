"""A kernel that is quick to compile, and has a part of each kind."""

import os
from typing import Annotated
from unittest import mock

from numba.core.bytecode import FunctionIdentity

from match3np._jit.decorators import inline, kernel, subroutine
from match3np._jit.structs import Row, Struct, tag_of, tagged, viewer

OFFSET = int(os.environ.get("TOY_OFFSET", "1"))


class Counts(Struct):
    items: Annotated[Row[int], 4]


counts_in = viewer(Counts)


@inline
def item(counts, place):
    return counts.items[place]


@subroutine
def doubled(counts, place):
    return 2 * item(counts, place)


@subroutine
def outer(counts, place):
    return doubled(counts, place) + OFFSET


@subroutine
def unreached(counts):
    return item(counts, 0)


@kernel
def work(memory, place):
    counts = tagged(counts_in(memory, 0), 100)
    return outer(counts, place) + tag_of(counts) if tag_of(counts) == 100 else unreached(counts)


def report(place=2):
    """Prints the answer, and the functions that numba had to read."""
    memory = Counts.allocate()
    Counts.records(memory)["items"] = 3, 5, 7, 9
    with mock.patch.object(FunctionIdentity, "from_function", wraps=FunctionIdentity.from_function) as reading:
        answer = work(memory, place)
    print(answer, *sorted({call.args[0].__name__ for call in reading.call_args_list} & globals().keys()))
