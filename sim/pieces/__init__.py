"""Wooden cut-outs: their outlines, paint, mass, meshes and sets."""
