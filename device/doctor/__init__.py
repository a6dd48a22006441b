"""Checks of the box, each with its cure. `touchline doctor` and the page show the same findings."""
