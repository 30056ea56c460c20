"""Teeter: stack wooden animals in a physics simulation, with a referee.

The names in __init__.pyi are the public API, described in docs/python.md. The modules below are internal.
docs/architecture.md is their map, and says where a new game, rule or file format goes.
"""

import lazy_loader

# Each name is loaded on first use, so that importing sim starts no physics.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
