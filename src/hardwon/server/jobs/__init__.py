"""Periodic work on a project. Each module has a `JOB`."""
