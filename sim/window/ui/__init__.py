"""What screens draw with: cards, text and buttons, and marks on the animals."""
