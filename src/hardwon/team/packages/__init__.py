"""Signed packages of admitted lessons, as a device takes them.

A package is verified before it is parsed, and a refused one leaves the last in force. Start at `fetching.py`.
"""
