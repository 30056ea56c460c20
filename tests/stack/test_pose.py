import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from sim import Pose

turns = st.floats(-360, 360)


@given(turns, turns, turns)
@example(20, 90, 30)
@example(20, -90, 30)
def test_turns_go_angle_then_lean_then_yaw(angle, lean, yaw):
    pose = Pose(1, 2, 3, angle, lean, yaw)
    truth = Rotation.from_euler("yxz", [-angle, lean, yaw], degrees=True)
    again = Pose.of(pose.position, truth.as_quat())
    assert pose.rotation == pytest.approx(truth.as_matrix(), abs=1e-9)
    assert again.rotation == pytest.approx(truth.as_matrix(), abs=1e-9)
    assert abs(again.lean) <= 90


def test_a_positive_angle_lifts_the_right_end():
    assert Pose(angle=90).rotation @ (1, 0, 0) == pytest.approx([0, 0, 1])
