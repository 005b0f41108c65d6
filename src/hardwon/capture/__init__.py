"""How lessons come in."""
