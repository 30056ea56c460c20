"""A study that is quick, and whose answer is known."""

from tests.shapes import block

STEPS = [{"place": "base"}, {"place": "top", "on": "base"}]
ON_A_POST = {"pieces": {"base": block(10, 20), "top": block(16, 8)}, "step": STEPS}
"""The top block stays while its centre is within 5 mm of the post's."""

STUDY = {"scenario": ON_A_POST, "trials": 30, "seed": 1, "noise": {"x": 3, "angle": 2}}
