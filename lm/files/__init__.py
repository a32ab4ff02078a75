"""Models on disk: the .quoth format and ARPA."""
