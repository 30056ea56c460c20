"""Balance on paper: from shapes and poses alone, with nothing from the engine, so that each checks the other."""
