"""The Table, which is the only writer of a match, with its clock, open questions, set-up and snapshots."""
