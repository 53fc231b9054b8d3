"""Not shipped: the measurements behind the figures in the docs."""
