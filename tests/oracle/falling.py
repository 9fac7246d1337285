"""Rules 31, 47 and 48."""

from tests.oracle.avoiding import avoid_runs
from tests.oracle.routes import is_open
from tests.oracle.spawning import spawn

MAX_LEAVING_STEPS = 10_000


class Fall:
    """One fall, until nothing moves. Each step returns whether it did anything."""

    def __init__(self, state, exits):
        self.state, self.routes = state, state.level.routes
        self.exits = exits
        self.walls = state.edges()
        self.origin = {cell: cell for cell in state.level.cells if state.has_piece(cell)}
        self.empty = set(state.level.cells) - self.origin.keys()
        self.new = set()  # the tiles that entered with no drop
        self.collected, self.points = [], 0
        self.n_leaving_steps = 0

    @property
    def endless(self):
        return self.n_leaving_steps == MAX_LEAVING_STEPS

    def run(self):
        while not self.endless and (self.drop() or self.spawn() or self.leave() or self.slide()):
            pass
        if self.state.rules.avoid_runs:
            avoid_runs(self.state, self.new)
        return self

    def convey(self):
        state, before = self.state, dict(self.origin)
        for loop in state.level.conveyors:
            taken = [state.take(cell, "piece", "mark", "cover") for cell in loop]
            for source, target, contents in zip(loop, loop[1:] + loop[:1], taken, strict=True):
                state.set_down(target, contents)
                state.note("a conveyor carries an obstacle", contents[1])
                self.origin.pop(target, None)
                if source in before:
                    self.origin[target] = source
        self.empty = set(state.level.cells) - self.origin.keys()
        return self

    def move(self, source, target):
        state = self.state
        taken = state.take(source, "piece", "mark")
        state.set_down(target, taken)
        if source in state.stacks or taken[1]:
            state.note("a fall out of a cover", state.at(source, "cover"))
            state.seen.update(f"a {thing.kind.place} falls" for thing in taken[1])
        self.empty.remove(target)
        self.empty.add(source)
        if source in self.origin:
            self.origin[target] = self.origin.pop(source)
        if source in self.new:
            self.new.remove(source)
            self.new.add(target)

    def sources(self, ways):
        """The cells whose pieces could come by these ways."""
        loose = [way for way in ways if self.state.is_loose(way.source)]
        found = [way.source for way in loose if is_open(way, self.walls)]
        if len(found) < len(loose):
            self.state.note("a wall stops a piece")
        return found

    def drop(self):
        """A cell at a time. Where all falls go down, no two pieces compete, so that comes to the same."""
        queue, arrived = list(self.empty), set()
        for cell in queue:
            sources = [other for other in self.sources(self.routes.falls_into.get(cell, ())) if other not in arrived]
            if sources:
                self.move(sources[0], cell)
                arrived.add(cell)
                queue.append(sources[0])
                if len(sources) > 1 or sources[0] in self.routes.portals:
                    self.state.note("two falls meet" if len(sources) > 1 else "portal")
        return bool(arrived)

    def spawn(self):
        ready = [spawner for spawner in self.state.level.spawners if spawner.cell in self.empty]
        self.empty -= {spawner.cell for spawner in ready}
        self.new.update(spawn(self.state, ready) if ready else ())
        return bool(ready)

    def leave(self):
        state = self.state
        leaving = [(cell, piece) for cell in self.exits for piece in state.at(cell, "piece") if piece.kind.exits]
        leaving = [(cell, piece) for cell, piece in leaving if not state.is_held(cell)]
        for cell, piece in leaving:
            state.remove(cell, piece)
            state.done[piece.kind.goal_name] += 1
            state.hits[piece.kind.goal_name] += piece.layers
            state.kinds_hit.add(piece.kind)
            self.points += piece.layers * piece.kind.points
            state.note("exits", piece.kind.name != "ingredient")
            self.empty.add(cell)
            self.origin.pop(cell, None)
            self.collected.append(cell)
        self.n_leaving_steps += bool(leaving)
        return bool(leaving)

    def slides(self, hand):
        """(source, target) for each piece that would slide to one of its sides."""
        ways = {cell: [way for way in self.routes.slides_into.get(cell, ()) if way.hand == hand] for cell in self.empty}
        return [(source, cell) for cell in ways for source in self.sources(ways[cell])[:1]]

    def slide(self):
        if not self.empty:
            return False
        left, right = self.slides(0), self.slides(1)
        slides = self.state.chance.one_of([left, right]) if left and right else left or right
        for source, target in slides:
            self.move(source, target)
            self.state.note("slide by a draw" if left and right else "slide from one side")
        return bool(slides)
