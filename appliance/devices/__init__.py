"""Cameras, displays, buttons and speech: the only code that touches hardware."""
