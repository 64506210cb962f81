"""Rod-hockey goals, judged from the beams of one end."""
