"""Benchmarks beside peers. Run them with `./run bench`."""
