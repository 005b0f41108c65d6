"""Manifests, and the channels that carry them."""
