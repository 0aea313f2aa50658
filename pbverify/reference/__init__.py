"""Reference values: computed by mpmath, certified by Arb."""
