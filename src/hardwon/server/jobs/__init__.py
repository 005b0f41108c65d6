"""Periodic work on a project. Each module has a `JOB`, which `server/serve.py` lists."""
