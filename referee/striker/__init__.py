"""Card Striker: outguess the defence with cards, then beat its keepers."""
