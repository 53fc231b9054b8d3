"""Time: from a stream of sightings to letters and words."""
