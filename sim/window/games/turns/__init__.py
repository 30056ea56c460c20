"""Taking turns in the window."""
