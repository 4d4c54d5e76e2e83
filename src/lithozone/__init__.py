"""Pick formation tops and classify lithofacies from the wells you have interpreted."""

import lazy_loader

from .runtime.caches import provide_cache_folders

provide_cache_folders()

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
