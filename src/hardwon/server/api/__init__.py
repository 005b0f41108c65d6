"""The routes under /api/team. Each module has a `router`."""
