"""The rule books, a package each."""
