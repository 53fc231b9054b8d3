"""Measuring a model through the station's own pipeline. See docs/evaluating.md."""
