"""The first minutes: what `init` does and asks."""
