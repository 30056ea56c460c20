"""Things to watch: a scenario, or the record of a game. A reel can draw any moment of itself."""
