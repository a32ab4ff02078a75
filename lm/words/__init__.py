"""Whole words, as typing needs them: their list, their keys and their classes."""
