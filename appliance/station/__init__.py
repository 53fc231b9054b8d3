"""The running station: its loop, settings, models and status."""
