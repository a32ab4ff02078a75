"""Which label suits a line: its features, their weights, and the calibration of their sums."""
