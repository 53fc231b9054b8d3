"""Each thing that a teacher can do, once. The commands and the console are its two faces."""
