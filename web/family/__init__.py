"""A family's own pages, on a box: its players and its cup. All of them need the PIN."""
