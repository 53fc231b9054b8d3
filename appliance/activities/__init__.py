"""Free spelling and practice, as state machines on the frames' clock."""
