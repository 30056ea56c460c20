"""From pieces' surfaces to pixels. It knows nothing of games, screens or input.

With OpenGL, the `renderer` draws a `picture`, for the window or for a `photo`.
Without it, the `painter` shades the same surfaces, for `figures` and for the `sheet` that `diagrams` write on.
"""
