"""Memory for coding agents that shows whether it worked."""

__version__ = "0.1.0"

__all__ = ["__version__"]
