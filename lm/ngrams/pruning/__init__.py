"""Makes a back-off model smaller, whatever it was made from."""
