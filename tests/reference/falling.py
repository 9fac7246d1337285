"""Rules 31, 47 and 48."""

from tests.reference.avoiding import avoid_runs
from tests.reference.routes import is_open
from tests.reference.spawning import spawn
from tests.reference.tiles import NO_TILE, cells_without_tile

MAX_LEAVING_STEPS = 10_000


class Fall:
    """One fall, until nothing moves. Each step returns whether it did anything."""

    def __init__(self, state, exits):
        self.state, self.routes = state, state.level.routes
        self.exits = exits if state.level.has_exiting_kind else ()
        self.walls = state.walls
        self.empty = self.find_empty()
        self.origin = {cell: cell for cell in state.cells - self.empty} if state.is_watched else {}
        self.new = set()  # the tiles that entered with no drop
        self.collected, self.points = [], 0
        self.n_leaving_steps = 0

    @property
    def endless(self):
        return self.n_leaving_steps == MAX_LEAVING_STEPS

    def find_empty(self):
        return set(cells_without_tile(self.state.board)) - self.state.cells_with(self.state.level.piece_kinds)

    def run(self):
        self.order = None if self.routes.all_down else self.state.chance.one_order()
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
        self.empty = self.find_empty()
        return self

    def move(self, source, target):
        state = self.state
        state[target], state[source] = state[source], NO_TILE
        if source in state.stacks:
            state.note("a fall out of a cover", state.at(source, "cover"))
            for instance in state.at(source, "piece", "mark"):
                state.note(f"a {instance.kind.place} falls")
                state.remove(source, instance)
                state.add(target, instance)
        self.empty.remove(target)
        self.empty.add(source)
        if source in self.origin:
            self.origin[target] = self.origin.pop(source)
        if source in self.new:
            self.new.remove(source)
            self.new.add(target)

    def in_order(self, ways):
        """Of the pieces that could come into one cell, the first does."""
        return sorted(ways, key=lambda way: self.order(way.source)) if self.order else ways

    def can_come(self, way):
        if not self.state.is_loose(way.source):
            return False
        if self.walls and not is_open(way, self.walls):
            self.state.note("a wall stops a piece")
            return False
        return True

    def drop(self):
        """A cell at a time. Where all falls go down, no two pieces compete, so that comes to the same."""
        queue, arrived = list(self.empty), set()
        for cell in queue:
            ways = self.in_order(self.routes.falls_into.get(cell, ()))
            for way in ways:
                source = way.source
                if source not in self.empty and source not in arrived and self.can_come(way):
                    if len(ways) > 1 or source in self.routes.portals:
                        rivals = [other for other in ways if other.source not in arrived and self.can_come(other)]
                        self.state.note("two falls meet", len(rivals) > 1)
                        self.state.note("portal", source in self.routes.portals)
                    self.move(source, cell)
                    arrived.add(cell)
                    queue.append(source)
                    break
        return bool(arrived)

    def spawn(self):
        ready = [spawner for spawner in self.state.level.spawners if spawner.cell in self.empty]
        if ready:
            self.empty -= {spawner.cell for spawner in ready}
            self.new.update(spawn(self.state, ready))
        return bool(ready)

    def leave(self):
        if not self.exits:
            return False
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
        found = {}
        for cell in self.empty:
            for way in self.in_order(self.routes.slides_into.get(cell, ())):
                if way.hand == hand and way.source not in self.empty and self.can_come(way):
                    found.setdefault(cell, way.source)
        return [(source, cell) for cell, source in found.items()]

    def slide(self):
        if not self.empty:
            return False
        left, right = self.slides(0), self.slides(1)
        slides = self.state.chance.one_of([left, right]) if left and right else left or right
        for source, target in slides:
            self.move(source, target)
            self.state.note("slide by a draw" if left and right else "slide from one side")
        return bool(slides)
