from pathlib import Path

import pytest

import match3np as m3

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def full_level():
    return m3.read_level(FIXTURES / "level-format-1.toml")


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes, and gives the path."""

    def save(content, name="level.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
