"""The commands that write, list, import and export lessons and skills."""
