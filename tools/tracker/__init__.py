"""Making the tracker's two int8 landmark networks: `make tracker` and `make follower`."""
