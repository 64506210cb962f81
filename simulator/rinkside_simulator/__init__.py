"""Pucks, blades, hands and rods, as sensor records beside the truth."""
