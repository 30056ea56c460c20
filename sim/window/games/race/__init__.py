"""The jungle race in the window."""
