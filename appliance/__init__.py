"""The fingerspelling reader that runs on the Pi."""
