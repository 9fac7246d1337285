"""What belongs to the board itself. `way` is a place in `cells.STEPS`: the way that pieces fall, or a belt runs."""

from match3np._core.cells import STEPS
from match3np._views.pictures.art.brush import GOLD, INK, circle, label, line, rope, scaled, solid, square, star, turned

DOWN = 1

GLOW = f'<path d="{square(47, 13)}" fill="#fff" fill-opacity=".3" stroke="#fff" stroke-width="5"/>'
SCORE = solid(star(8, 44, 34), GOLD) + solid(circle(27), "#fff0b8") + label("+", 48, "#a86a00")
HOLE = solid(square(36, 10), INK, "#8f98cc") + line("M-16-16l32 32M16-16l-32 32", "#8f98cc", 7)
EMPTY = line(square(36, 10), "#8f98cc")
ERASER = turned(solid("M-38-18h76v36h-76z", "#f4f6ff", INK) + solid("M-8-18h46v36h-46z", "#ff8fa8", INK), -40)

_LINK_PAINTS = ("#5ef2c8", "#ffb86b", "#c9a6ff", "#8fd0ff", "#ff9db8", "#e6f06a")


def _facing(art: str, way: int) -> str:
    return turned(art, 90 * (way - DOWN))


def exit_mark(way: int) -> str:
    return _facing(solid(circle(15, 0, 51), "#3fd67c", INK, 3) + line("M0 43v15m-7-6l7 7 7-7", "#fff"), way)


def spawner(way: int) -> str:
    return _facing(solid("M-30-62h60l-9 18h-42z", "#aab4e6", INK, 3) + line("M-7-56l7 6 7-6", INK, 3.5), way)


def portal(number: int, way: int, *, is_entrance: bool) -> str:
    """Both ends share a color and a letter. The entrance lies on a cell's floor, the other on its roof."""
    paint = _LINK_PAINTS[number % len(_LINK_PAINTS)]
    letter = chr(ord("A") + number % 26) + (str(number // 26) if number >= 26 else "")
    fill, ink = (INK, paint) if is_entrance else (paint, INK)
    ring = f'<ellipse rx="42" ry="11" fill="{fill}" stroke="{paint}" stroke-width="4"/>'
    art = ring + line("M-28-3l5 5 5-5M18-3l5 5 5-5", ink, 3) + turned(label(letter, 19, ink), -90 * (way - DOWN))
    return _facing(scaled(art, 1, y=47 if is_entrance else -47), way)


def gravity(way: int) -> str:
    return _facing(rope("M-9 41l9 8 9-8", "#a9e7ff", 4), way)


def belt(ways: tuple[int, ...]) -> str:
    """The part of a conveyor that joins the cell's middle to these sides."""
    arms = "".join(f"M0 0{('h51', 'v51', 'h-51', 'v-51')[way]}" for way in ways)
    layers = (("#c99a2e", 47), ("#14162b", 41))
    return "".join(
        f'<path d="{arms}" stroke="{paint}" stroke-width="{2 * half}" stroke-linecap="butt"/>'
        + solid(square(half, half // 2), paint)
        for paint, half in layers
    )


def belt_arrow(way: int) -> str:
    return _facing(solid("M-17 39h34L0 59z", GOLD, INK, 3.5), way)


def belt_jump(number: int, way: int, *, leaves: bool) -> str:
    """Where a conveyor goes on at a cell that is not the next one. Both ends share a number."""
    tag = solid("M-17-13h34v17L0 17-17 4z", GOLD if leaves else INK, INK if leaves else GOLD, 3)
    tag += turned(label(number + 1, 21, INK if leaves else GOLD), -90 * (way - DOWN))
    return _facing(scaled(tag, 1, y=46 if leaves else -46), way)


def path(ways: tuple[int, ...]) -> str:
    """From the center to these sides."""
    arms = "".join(f"M0 0l{50 * STEPS[way][1]} {50 * STEPS[way][0]}" for way in ways) or "M0 0h.1"
    return f'<g stroke-linecap="butt">{line(arms, "#7fd8ff", 34)}{line(arms, "#2a6ea8", 22)}</g>'
