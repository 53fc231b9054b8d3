"""From folders to examples: tracked, varied and cached."""
