"""The drawn hand: its performances, its rendering, and a camera's view of it."""
