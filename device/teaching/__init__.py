"""Teaching a board: its pictures until it is saved, and its journey to another box."""
