"""Where a view can be shown. Each is a `Device`, and any may run at once."""
