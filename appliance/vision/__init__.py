"""From a picture to a hand: palm search, landmarks, tracking and the annotated crop."""
