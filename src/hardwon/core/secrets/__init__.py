"""Finds secrets in text and takes them out.

Redacting twice changes nothing, and a guard is never rewritten. Start at `redact.py`.
"""
