"""Simulated Billon."""
