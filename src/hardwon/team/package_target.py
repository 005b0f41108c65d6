"""It is in core, since delivery applies it."""

from hardwon.core.package_target import CHANNELS, Target

__all__ = ["CHANNELS", "Target"]
