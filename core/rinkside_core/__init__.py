"""Calls, events, messages and rules. Pure: no I/O and no clock."""
