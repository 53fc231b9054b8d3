"""Measuring and fitting the decoder on real clips and landmark strokes."""
