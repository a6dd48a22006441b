"""A class's tournament: the class list, teams, fixtures and standings."""
