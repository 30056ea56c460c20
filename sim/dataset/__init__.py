"""Labelled pictures of random towers, of which half stand and half fall."""
