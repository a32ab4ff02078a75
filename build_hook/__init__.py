"""Writes the data that Quoth ships but does not keep in its repository, when it is built."""
