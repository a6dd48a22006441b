"""Billon: flick the puck from hole to hole, and into the green goal."""
