"""Replies and scenes: a stock answer from the corpus, and a new sentence on the subject."""
