"""The search for a small change to one piece that makes a set's hardest rolls easier."""
