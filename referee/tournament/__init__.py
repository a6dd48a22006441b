"""Tournaments as pure functions of their results: teams, draws, standings, and a plan that fits a lesson."""
