"""What tests and benchmarks share: real servers, real processes, and play in its own words."""
