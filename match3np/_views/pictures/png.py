"""Pictures as pixels."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from match3np._io.outputs import MADE_BY


def png_of(svg: str, *, zoom: float = 1, background: str | None = None, any_font: bool = False) -> bytes:
    """Text is set in matplotlib's font, so that it shows on a server too. `any_font` adds the machine's own."""
    import matplotlib
    import resvg_py

    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    return resvg_py.svg_to_bytes(
        svg_string=svg,
        zoom=zoom,
        background=background,
        skip_system_fonts=not any_font,
        font_files=[str(folder / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")],
        sans_serif_family="DejaVu Sans",
    )


def with_generator(png: bytes) -> bytes:
    from PIL import Image, PngImagePlugin

    marked, metadata = io.BytesIO(), PngImagePlugin.PngInfo()
    metadata.add_text("Description", MADE_BY)
    Image.open(io.BytesIO(png)).save(marked, "png", pnginfo=metadata)
    return marked.getvalue()


def pixels_of(svg: str, background: str) -> NDArray[np.uint8]:
    """Red, green and blue, in shape (height, width, 3)."""
    from PIL import Image

    return np.array(Image.open(io.BytesIO(png_of(svg, background=background))).convert("RGB"))


def small_png_of(svg: str) -> bytes:
    """In 256 colors, as a notebook's file holds it."""
    from PIL import Image

    small = io.BytesIO()
    Image.open(io.BytesIO(png_of(svg))).quantize().save(small, "png")
    return small.getvalue()
