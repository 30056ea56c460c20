"""The roll and the piling rules, as pure functions of a scene. Start at `rules`, which says how to add one."""
