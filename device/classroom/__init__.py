"""Many tables and one hub, talking MQTT. See docs/classroom.md and docs/mqtt.md."""
