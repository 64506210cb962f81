"""One table: its sensors, its detectors, its game and its journal."""
