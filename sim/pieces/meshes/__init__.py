"""From a mesh file to a solid: reading, repairing, splitting into convex parts, and keeping the result."""
