"""From a mesh file to a model, and from that to a sketch."""
