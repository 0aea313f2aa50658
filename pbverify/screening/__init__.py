"""Floating-point estimates, many at once. They say where to look, and no verdict rests on them."""
