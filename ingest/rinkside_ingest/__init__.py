"""The hub's storage: MQTT into the archive, and the archive into InfluxDB."""
