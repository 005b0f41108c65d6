"""Reads SARIF and JUnit files as sightings.

Start at `to_sightings.py`.
"""
