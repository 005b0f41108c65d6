"""What each client loads by itself. In doubt it does not, so that the hook tells it."""
