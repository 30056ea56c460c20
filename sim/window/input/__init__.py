"""From devices to named actions, and from those to the commands of a hand."""
