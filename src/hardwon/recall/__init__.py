"""Finding lessons by path, words and meaning."""
