"""Reading a class list: bytes become a grid, its columns get roles, and the pupils are read off."""
