"""The roll and the piling rules, as pure functions."""
