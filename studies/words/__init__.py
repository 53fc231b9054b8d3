"""Measuring the speller end to end, on clips, landmark strokes and built clips."""
