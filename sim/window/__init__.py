"""The play window. Only `renderer` and `shell` know OpenGL: screens take events and give a picture as plain values."""
