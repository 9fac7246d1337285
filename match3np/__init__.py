"""A fast match-3 simulator that tells how hard a level is. `__init__.pyi` lists the public names."""

import lazy_loader as _lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, _names = _lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "env"]  # which needs an extra
