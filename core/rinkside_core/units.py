"""Times, in nanoseconds."""

US = 1_000
MS = 1_000_000
SECOND = 1_000_000_000
NEVER = 2**63 - 1
LONG_AGO = -(2**62)
