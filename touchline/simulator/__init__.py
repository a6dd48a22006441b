"""A simulated table, with players and a camera. See docs/measuring.md.

It shares no code with vision, so that a mistake in one is not cancelled by the same in the other.
"""
