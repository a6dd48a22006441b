"""What hub and members say to each other, and the MQTT connection that carries it."""
