"""Users' files: finding, reading, checking and writing them. It knows only enough of each format to tell them apart.

A format of our own is a `tables.Table`, with a `format` key, in the package that uses it: see `scenario/format.py`.
A new TOML one also gets a `catalogue.Kind`, and a new record a line in `games/registry.py`. tests/data/formats keeps
a sample of every version, which must stay readable. Formats that pieces are imported from are in `workshop/formats.py`.
"""
