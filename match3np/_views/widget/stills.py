"""What stands in for a widget wherever widgets don't run, as in a notebook that is read on the web."""

from typing import Any

from match3np._views.drawing import draw


def still_bundle(subject: object) -> dict[str, Any]:
    picture = draw(subject)
    return {"text/plain": repr(picture), "image/svg+xml": picture._repr_svg_(), "image/png": picture._repr_png_()}
