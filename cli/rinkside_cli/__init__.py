"""The rinkside command: wires the parts together and supervises them."""
