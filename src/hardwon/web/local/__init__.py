"""The data of each area, from a repository on this device, by the functions that the commands call."""
