"""A table's side of a classroom: it reports to the hub and obeys its commands."""
