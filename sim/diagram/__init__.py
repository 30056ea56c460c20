"""Flat pictures of towers, drawn without OpenGL."""
