"""The box: cameras, GPIO, the journal, MQTT and the table."""
