"""Where our own lowering departs from numba's."""

from itertools import product

from match3np._jit.decorators import inline, kernel, subroutine
from match3np._jit.structs import tag_of, tagged
from tests.jit.toy import Counts, counts_in


def digest_of_range(start, stop, step):
    digest = 0
    for number in range(start, stop, step):
        digest = 31 * digest + number + 5
    return digest


inline(digest_of_range)


@inline
def inlined_tag(counts):
    return tag_of(counts)


@subroutine
def called_tag(counts):
    return tag_of(counts)


@kernel
def compiled_digest(start, stop, step):
    return digest_of_range(start, stop, step)


@kernel
def tags(memory):
    counts = tagged(counts_in(memory, 0), 6)
    return inlined_tag(counts), called_tag(counts)


def test_a_range_counts_as_in_python():
    for span in product(range(-3, 5), range(-3, 5), (-3, -1, 1, 2)):
        assert compiled_digest(*span) == digest_of_range(*span)


def test_a_subroutine_serves_all_features_whatever_its_caller_was_built_for():
    assert tags(Counts.allocate()) == (6, -1)
