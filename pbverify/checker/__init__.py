"""Runs proofs against the kernel. Nothing here is trusted: it only proposes."""
