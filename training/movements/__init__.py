"""Teaching the network that recognises moving letters: `python -m training.movements DATA`."""
