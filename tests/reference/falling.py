"""Rules 31, 47 and 48."""

from tests.reference.avoiding import avoid_runs
from tests.reference.goals import count_losses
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
        self.origin = {cell: cell for cell in state.cells if state.has_piece(cell)} if state.is_watched else {}
        self.new = set()  # the tiles that entered with no drop
        self.collected, self.points = [], 0
        self.n_leaving_steps = 0

    @property
    def endless(self):
        return self.n_leaving_steps == MAX_LEAVING_STEPS

    def find_empty(self):
        return (
            set(cells_without_tile(self.state.board))
            - self.state.cells_with(self.state.level.piece_kinds)
            - self.state.level.sealed
        )

    def run(self):
        self.order = None if self.routes.all_down else self.state.chance.one_order()
        while not self.endless and (self.drop() or self.spawn() or self.pass_through() or self.leave() or self.slide()):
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

    def before_passable(self, cell):
        """The loose piece that would come to a cell through passable ones, and the nearest spawner among those."""
        state, spawners, passed = self.state, {spawner.cell: spawner for spawner in self.state.level.spawners}, []
        while len(ways := self.routes.falls_into.get(cell, ())) == 1 and is_open(ways[0], self.walls):
            cell = ways[0].source
            if not any(piece.kind.passable for piece in state.at(cell, "piece")):
                if passed and state.is_loose(cell):
                    return cell, None
                break
            passed.append(cell)
        return None, next((spawners[cell] for cell in passed if cell in spawners), None)

    def pass_through(self):
        state = self.state
        found = {cell: self.before_passable(cell) for cell in self.empty} if state.level.has_passable_kind else {}
        moves = [(source, cell) for cell, (source, _) in found.items() if source]
        for source, cell in moves:
            state.note("a piece falls through another")
            self.move(source, cell)
        outlets = {} if moves else {spawner.cell: (spawner, cell) for cell, (_, spawner) in found.items() if spawner}
        for start, (_, cell) in outlets.items():
            state.note("a new piece falls through another")
            state.trade(start, cell)
        new = list(spawn(state, [spawner for _, (spawner, _) in sorted(outlets.items())])) if outlets else []
        for start, (_, cell) in outlets.items():
            state.trade(start, cell)
            self.empty.remove(cell)
            self.new |= {cell} if start in new else set()
        return bool(moves or outlets)

    def leave(self):
        if not self.exits:
            return False
        state = self.state
        leaving = [(cell, piece) for cell in self.exits for piece in state.at(cell, "piece") if piece.kind.exits]
        leaving = [(cell, piece) for cell, piece in leaving if not state.is_held(cell)]
        for cell, piece in leaving:
            state.lift(piece)
            self.points += count_losses(state, piece.kind, 1, piece.layers, piece.layers)
            state.note("exits", piece.kind.name != "ingredient")
            self.empty |= {cell} - state.level.sealed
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
