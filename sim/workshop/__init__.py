"""Bringing pieces in from drawings and meshes, checking them, and sending them out to be made."""
