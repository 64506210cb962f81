"""Sensors on GPIO lines, one to a module. `fitted.py` lists them."""
