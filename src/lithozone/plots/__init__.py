"""Figures of results. Each is a function ``draw_<thing>`` that returns a Matplotlib figure; none computes a result."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
