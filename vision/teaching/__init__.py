"""First guesses at what a picture of an empty board shows, for a person to accept or mend."""
