"""The play window. Screens take input and give a picture as plain values, so they run and are tested with no OpenGL.

`shell` passes pyglet's `events` to `app`, which keeps time and shows one screen: one of the `menus`, or one of the
`games`, which share the screen in `play`. A screen reads `input`, and uses `ui` to describe a picture that `sim.draw`
turns into pixels. `playback` shows scenarios and saved games.

A frame is one picture shown, in the window or a GIF. A tick is one step of the simulation, whatever the frame rate.
"""
