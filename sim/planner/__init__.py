"""Finding towers: exact rest poses, pruned by statics and confirmed by physics.

Each module uses those before it: landing, rests, forgiveness, perches, tower, search, trial, plan.
As in statics, a point (x, z) of the tower's plane is the complex number x + iz.
"""
