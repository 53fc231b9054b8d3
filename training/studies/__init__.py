"""The measurements behind the docs that need training of their own."""
