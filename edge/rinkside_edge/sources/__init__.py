"""Where edges come from. Every source yields the same records."""
