"""A study that is quick, and whose answer is known."""

from benchmarks.fixtures.shapes import block

STEPS = [{"place": "base"}, {"place": "top", "on": "base"}]
ON_A_POST = {"pieces": {"base": block(10, 20), "top": block(16, 8)}, "step": STEPS}
"""The top block stays while its centre is within 5 mm of the post's."""

STUDY = {"scenario": ON_A_POST, "trials": 30, "seed": 1, "noise": {"x": 3, "angle": 2}}


def one_on_another(study, order):
    """In place of the planner, which takes long, and which blocks do not need."""
    steps = [{"place": name, "on": below} for below, name in zip(("table", *order), order, strict=False)]
    return [study.model_dump(mode="json", include={"pieces"}) | {"step": steps}]
