"""The boards that a box can play on: teaching one, keeping it, and taking it to another box."""
