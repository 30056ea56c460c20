"""The Duel: two players each hurry to build the tower that the dice ask for.

A `contest` is a row of duels. In a `duel`, each `player` steers the hand on its `side`, and a `report` says how it
ended. A `bot` is our own player, which looks with `survey`. A `record` saves the reports, with their `tracks`.
"""
