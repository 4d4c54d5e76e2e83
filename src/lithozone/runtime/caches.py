"""Somewhere for Numba and Matplotlib to keep their caches, where the install is read-only and there is no home."""

import atexit
import os
import sys
from pathlib import Path


def provide_cache_folders() -> None:
    """Give both a private temporary folder if they have nowhere else. Numba refuses to import our code without one."""
    if os.access(Path(__file__).parent, os.W_OK) or _can_write_user_cache():
        return
    import shutil
    import tempfile

    unset = [name for name in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR") if not os.environ.get(name)]
    if not unset:
        return
    folder = tempfile.mkdtemp(prefix="lithozone-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ.update(dict.fromkeys(unset, folder))  # worker processes inherit it
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _can_write_user_cache() -> bool:
    from platformdirs import user_cache_path

    try:
        cache = user_cache_path()
    except (KeyError, RuntimeError):  # a user with no entry in the system's list
        return False
    nearest = next(place for place in (cache, *cache.parents) if os.access(place, os.F_OK))
    return cache.is_absolute() and os.access(nearest, os.W_OK)
