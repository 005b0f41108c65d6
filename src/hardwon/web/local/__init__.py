"""Forwards one name to `web/cache.py`."""
