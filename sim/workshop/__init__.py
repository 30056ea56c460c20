"""Bringing pieces in from drawings and meshes, checking them, and sending them out to be made.

An import goes from a file to a `Sketch`, and from that to a piece:

1. `formats` picks a reader from `drawings` or `meshes`. A new file format is added there.
2. `importer` picks a body and its size, and finishes it with `holes`, `simplify` and `paint`.
3. `set_file` adds the piece to a set.

`check` measures a piece, `picture` draws what it finds, and `export` writes files to print, to show or to cut.
"""
