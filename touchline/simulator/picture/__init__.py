"""Draws what the simulated camera sees."""
