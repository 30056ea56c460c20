"""What screens draw with: cards, text and buttons, marks on the animals, and each game's board."""
