"""Where a piece can go, whether it would stay there, and whole towers.

Games ask `places` for places, and `trial` whether one is safe; `plan` finds a whole tower. Beneath them, `rests` finds
exact rest poses, `perches` rates how much error each forgives, and `search` stacks them.
As in statics, a point (x, z) of the tower's plane is the complex number x + iz.
"""
