"""The teacher's side of a classroom: every table's state, the lesson and the tournament."""
