"""Corrects whole lines: Korean spacing first, then slips and words run together or split."""
