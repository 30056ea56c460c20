"""From an SVG or DXF drawing to a sketch."""
