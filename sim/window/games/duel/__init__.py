"""The Duel in the window."""
