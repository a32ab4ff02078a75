"""Scores, evaluation, and tables of what a model holds."""
