"""Card Striker against the computer."""
