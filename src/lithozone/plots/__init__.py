"""Figures of results, each from a function ``draw_<thing>``, and the layout that they share with the workbench."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
