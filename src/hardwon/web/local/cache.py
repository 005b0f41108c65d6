"""The name under which the working copy still calls `web/cache.py`."""

from hardwon.web.cache import forget_cached

forget_kept = forget_cached
