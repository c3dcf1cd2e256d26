"""Proof by normal form: rewrite the difference of two sides until it is visibly zero."""

from lsq_helpers.algebra.proof.prove import prove

__all__ = ["prove"]
