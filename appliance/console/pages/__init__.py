"""A module for each tab. A page shows on GET, and its forms post back to it."""
