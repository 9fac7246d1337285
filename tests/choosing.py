"""Every choice of a generator is one call of `pick(options)`, which Hypothesis or a seeded generator answers.

The first option is the simplest, so that a failure shrinks to what matters.
"""


class Chooser:
    def __init__(self, pick):
        self.pick = pick

    def one_in(self, n):
        return self.pick(range(n)) == n - 1

    def between(self, low, high):
        return self.pick(range(low, high + 1))

    def some(self, options, one_in):
        return [option for option in options if self.one_in(one_in)]

    def several(self, options, count):
        left = list(options)
        return [left.pop(self.pick(range(len(left)))) for _ in range(min(count, len(left)))]

    def sometimes(self, one_in, **options):
        """A table with some of these keys, each with one of its values."""
        return {key: self.pick(values) for key, values in options.items() if self.one_in(one_in)}
