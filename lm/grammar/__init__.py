"""Enough grammar to tell where a sentence can be cut, and what may go on from there."""
