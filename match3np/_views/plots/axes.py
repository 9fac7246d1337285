"""What all plots share. matplotlib is imported only when one is drawn."""

from typing import TYPE_CHECKING, Any, TypeVar

from match3np._core.arguments import nearest
from match3np._core.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kind = TypeVar("Kind")

# Each reads on white and on near black.
PALETTE = ("#5b68e8", "#f08a24", "#1fa98a", "#d85fb4", "#38a5dc", "#a08a2c", "#9468d8", "#8a90a6")
ALERT = "#e5405e"
MUTED = "#8a90a6"
_MOST_IN_INNER_LEGEND = 4  # more leave no free corner


def axes(ax: "Axes | None", size: tuple[float, float] = (6.4, 3.6)) -> "Axes":
    """The given Axes, or that of a new figure, with a light frame."""
    from matplotlib.axes import Axes

    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax is of type {type(ax).__name__}, but must be one matplotlib Axes")
    if not ax.has_data():
        ax.set_prop_cycle(color=PALETTE)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def frame(ax: "Axes", title: str, x: str, y: str, *, grid: Any = "y") -> None:
    ax.set_title(title, loc="left", fontweight="bold", fontsize="medium")
    ax.set(xlabel=x, ylabel=y)
    ax.grid(axis=grid, color=MUTED, alpha=0.25, linewidth=0.7)


def literal(value: object, longest: int = 48) -> str:
    """A user's text, which matplotlib must neither read as mathematics nor drop from a legend."""
    text = printable(str(value))
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def in_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.6g}%")


def in_whole_numbers(axis: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if abs(value) < 1e9 else f"{value:.3g}")


def legend_if_several(ax: "Axes", *, always: bool = False) -> None:
    n_entries = len(ax.get_legend_handles_labels()[0])
    if n_entries > _MOST_IN_INNER_LEGEND:
        ax.legend(frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1.01, 0.5))
    elif n_entries > (0 if always else 1):
        ax.legend(frameon=False, fontsize=9)


def say_empty(ax: "Axes", reason: str) -> None:
    ax.text(0.5, 0.5, reason, transform=ax.transAxes, ha="center", va="center", color=MUTED)


def checked(name: str, value: object, kind: type[Kind], factory: str) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"{name} is of type {type(value).__name__}, but must be what {factory} returns")
    return value


def choice(name: str, value: str, options: dict[str, Kind]) -> Kind:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} is {value!r}{nearest(value, options)}")
    return options[value]
