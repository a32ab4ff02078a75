"""Suggesting words while a person types."""
