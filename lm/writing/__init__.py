"""Generating sentences, and tracing them back to the corpus."""
