"""A file as records that stay intact: each gives its text, and can be written as it stood."""
