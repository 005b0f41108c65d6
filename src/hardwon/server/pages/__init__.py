"""The pages that only a team has. Each module has a `router`."""
