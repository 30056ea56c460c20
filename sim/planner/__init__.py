"""Finding towers: exact rest poses, pruned by statics and confirmed by physics."""
