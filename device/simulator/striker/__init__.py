"""Simulated Card Striker."""
