"""What all stacking games share, with no window.

A game is a `table.Tabletop` with rules of its own. People steer its hand along a `route`, with an `assistant` that
gives `hints`. `bots` steer the same hand, and a `record` keeps where everything went.
"""
