"""The MQTT connection and the SQLite files that table and hub both use."""
