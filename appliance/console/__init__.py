"""The teacher's web console: a thin face of `teacher`, for a phone."""
