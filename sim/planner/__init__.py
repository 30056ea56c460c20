"""Where a piece can go, whether it would stay there, and whole towers.

Games ask `places` for places, and `trial` whether one is safe; `search` finds whole towers. For cut-outs in a plane,
`rests` finds exact rest poses and `perches` rates them. For any pieces in 3D, `relief` and `seats` do the same.
As in statics, a point (x, z) of the tower's plane is the complex number x + iz.
"""
