"""The Duel: two players each hurry to build the tower that the dice ask for.

Each player builds on a `side`. `duel` runs one round or a whole match, `report` says how it ended and is what gets
saved, and `bot` is the computer's player.
"""
