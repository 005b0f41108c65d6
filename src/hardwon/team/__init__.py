"""Packages, signing, and a device's side of a team server."""
