"""One table's scoreboard, controls and set-up: served by its own box, or by the hub for a tablet."""
