"""Pieces: cut-outs and solids, with their shapes, mass and paint, and the sets that define them. Start at `piece`."""
