"""Help for a person's hand: a way round other pieces, whether a piece will stay, and what to do next.

It only looks at a world, and steers the ordinary hand. Nothing here draws.
"""
