"""Making an alphabet from recordings: its drawn hands, hints and movements. See docs/new-alphabet.md."""
