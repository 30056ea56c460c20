"""The stacking games, with no window: they take commands, and advance a tick at a time."""
