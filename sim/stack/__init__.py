"""Where pieces are and what touches what: immutable values that every other part shares."""
