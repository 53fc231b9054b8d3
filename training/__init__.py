"""Off the device: recording, training and evaluating models."""
