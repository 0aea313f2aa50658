"""Finds proofs of inequalities over the reals. Floating point chooses the moves, and the kernel checks each one."""
