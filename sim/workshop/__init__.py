"""Bringing pieces in from drawings and meshes, checking them, and sending them out to be made.

An import goes from a file to a `Sketch`, and from that to a piece:

1. `formats` picks a reader from `drawings` or `from_mesh`. A new file format is added there.
2. `importer` picks a body and its size, and `finishing` deals with its holes, detail and paint.
3. `set_file` adds the piece to a set.

A mesh that is kept in 3D goes through `solid_importer` instead, and `sim.pieces.meshes` does the work.

`facts` measures a piece, `picture` draws what it finds, and `export` writes files to print, to show or to cut.
"""
