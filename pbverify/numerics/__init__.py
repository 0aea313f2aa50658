"""Numbers: exact rationals, Arb balls, mpmath values, and their decimal forms."""
