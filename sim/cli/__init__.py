"""The `teeter` command: the only place that prints. Commands import what they need late, to keep --help quick."""
