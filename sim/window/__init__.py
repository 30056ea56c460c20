"""The play window. Screens take input and give a picture as plain values, so they run and are tested with no OpenGL.

`shell` passes pyglet's events to `app`, which keeps time and shows one of `screens`. A screen reads `input`, and
draws with `ui` a picture that `render` turns into pixels. `playbacks` are things to watch, which `export` saves.

A frame is one picture shown, in the window or a GIF. A tick is one step of the simulation, whatever the frame rate.
"""
