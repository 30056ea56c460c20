"""Taking turns: one to four players add to one pile, and whoever brings it down loses. See docs/turns.md."""
