"""Running and proving guards."""
