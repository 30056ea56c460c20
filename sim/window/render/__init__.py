"""From models and a camera to pixels. It knows nothing of games, screens or input."""
