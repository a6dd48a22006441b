"""Films the table on request, with the rulings and all that is needed to repeat them elsewhere."""
