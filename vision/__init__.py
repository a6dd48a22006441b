"""From frames to sightings to proposed actions, and the printable kit that it reads."""
