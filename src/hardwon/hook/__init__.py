"""The program that agents start at each event."""
