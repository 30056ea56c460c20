"""Balance on paper: from outlines and poses alone, with nothing from the engine, so that each checks the other."""
