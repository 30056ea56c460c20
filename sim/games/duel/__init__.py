"""The Duel: two players race to build the tower that the dice ask for."""
