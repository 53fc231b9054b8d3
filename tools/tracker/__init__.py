"""Making the tracker's landmark network smaller and int8: `python -m tools.tracker DATA OUT`."""
