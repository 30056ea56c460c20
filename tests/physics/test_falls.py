"""What is a fall and what is none, as docs/rules.md has it. The ruling and the events must say the same."""

import pytest

import sim
from benchmarks.fixtures.shapes import wheel

PIECES = {
    "cube": {"box": [20, 20, 20]},
    "post": {"box": [10, 10, 80]},
    "plank": {"box": [80, 20, 4]},
    "plate": {"box": [60, 60, 3]},
    "tray": {"box": [240, 120, 5]},
    "ramp": {"box": [200, 60, 10]},
    "coin": {"cylinder": [20, 1]},
    "steps": {"outline": [[-60, 0], [60, 0], [60, 10], [0, 10], [0, 90], [-60, 90]], "thickness": 60},
    "ball": {"sphere": 20},
    "log": {"cylinder": [20, 40]},
    "nut": wheel(8, 15),
}


def start(piece, z, **more):
    return {"piece": piece, "z": z, **more}


def falls(starts, *moves, friction=0.45):
    """The sentences of the ruling that are about falls. Each move is a method of the world, and its arguments."""
    events = []
    with sim.World(
        {"pieces": PIECES, "start": starts, "rules": ["standing"], "material": {"friction": friction}}
    ) as world:
        events += world.step(0.3)
        for method, arguments in moves:
            done = getattr(world, method)(**arguments)
            events += done if isinstance(done, list) else []
            events += world.step(0.8)
        violations = [each for each in world.ruling().violations if "still moving" not in each.message]
    assert {event.pieces for event in events if event.kind == "fall"} == {each.pieces for each in violations}
    return [violation.message for violation in violations]


def place(piece, **more):
    return "place", {"piece": piece, **more}


def tilt(degrees):
    return "tilt", {"degrees": degrees}


def nudge(id, speed):
    return "nudge", {"id": id, "speed": speed}


NO_FALLS = {
    "a drop to the table": ([], place("cube", drop=80)),
    "a drop onto another": ([start("tray", 2.5)], place("cube", drop=60, angle=10)),
    "a start in the air": ([start("tray", 2.5), start("cube", 50)],),
    "rocking into a seat": ([start("tray", 2.5)], place("cube", angle=35)),
    "an animal finding its feet": ([], place("tiger", angle=25)),
    "rocking and coming back": ([start("cube", 10)], nudge("cube", 250)),
    "sliding on the level": ([start("plate", 1.5)], nudge("plate", 700)),
    "sliding on another": ([start("tray", 2.5, fixed=True), start("plate", 6.5)], nudge("plate", 600)),
    "a ball rolling": ([start("ball", 10, x=-200)], nudge("ball", 300)),
    "a log rolling": ([start("log", 10, x=-200, lean=90)], nudge("log", 300)),
    "an octagon rolling": ([], place("nut", x=-200), nudge("nut", 500)),
    "leaning on a coin": ([start("coin", 0.5, x=25)], place("plank")),
    "touching a fixed wall": ([start("post", 40, x=-15, fixed=True), start("cube", 10)], place("cube", id="top")),
    "being leant on another": ([start("cube", 10, x=25)], place("plank", angle=24)),
}

FALLS = {
    "The cube fell off the table.": ([start("cube", 10, x=340)], nudge("cube", 700)),
    "The post toppled over.": ([start("tray", 2.5), start("post", 45)], nudge("post", 250)),
    "The leaner toppled over.": ([start("tray", 2.5)], place("post", id="leaner", angle=12)),
    "The domino toppled over.": (
        [start("post", 40, id="domino"), start("cube", 10, x=23, fixed=True)],
        tilt(10),
        tilt(0),
    ),
    "The top fell off the cube.": ([start("tray", 2.5), start("cube", 15)], place("cube", id="top", x=14)),
    "The cube sank down.": ([start("steps", 41, x=-24, fixed=True)], place("cube", x=3)),
    "The prop toppled over.": ([start("cube", 10, x=-45, fixed=True)], place("post", id="prop", angle=8)),
    "The plank fell off the plate.": ([start("plate", 1.5)], place("plank", x=40)),
    "The plate fell off the tray.": ([start("tray", 2.5, fixed=True), start("plate", 6.5, x=80)], nudge("plate", 900)),
    "The ball fell off the post.": ([start("post", 40)], place("ball", x=7, drop=20)),
    "The upper fell off the lower.": (
        [start("plate", 1.5, id="lower"), start("plate", 4.5, id="upper")],
        ("remove", {"id": "lower"}),
    ),
}


@pytest.mark.parametrize("name", NO_FALLS)
def test_this_is_no_fall(name):
    assert falls(*NO_FALLS[name]) == []


@pytest.mark.parametrize("message", FALLS)
def test_this_is_a_fall(message):
    assert falls(*FALLS[message]) == [message]


def test_a_cube_that_tumbles_over_has_toppled_though_it_is_no_lower():
    assert falls([start("cube", 10)], nudge("cube", 900), friction=2) == ["The cube toppled over."]


@pytest.mark.parametrize(("stop", "messages"), [(-22, []), (-85, ["The log sank down."])])
def test_a_log_may_run_a_little_way_down_a_slope(stop, messages):
    ramp = start("ramp", 40, angle=15, fixed=True)
    wall = start("post", 40, x=stop - 15, fixed=True)
    assert falls([ramp, wall, start("log", 55.53, lean=90)], ("step", {"seconds": 0.1})) == messages


def test_a_log_that_rolls_across_a_slope_has_not_toppled():
    with sim.World({"pieces": PIECES, "start": [start("ramp", 40, angle=15, fixed=True)]}) as world:
        world.place("log", lean=105, yaw=90)
        world.step(0.3)
        world.nudge("log", 120, towards="back")
        assert not [event for event in world.step(0.2) if event.kind == "fall"]
        assert world.poses["log"].y > 10


def test_a_cone_that_rolls_in_a_circle_has_not_toppled():
    with sim.World({"use": ["toys"], "rules": ["standing"]}) as world:
        world.place("cone", angle=115)
        world.settle()
        rested = world.poses["cone"]
        world.nudge("cone", 200, towards="back")
        assert not [event for event in world.step(0.5) if event.kind == "fall"]
        assert abs(world.poses["cone"].yaw - rested.yaw) > 20


def test_a_copy_remembers_where_each_piece_rested():
    with sim.World({"pieces": PIECES, "rules": ["standing"]}) as world:
        world.place("post")
        world.settle()
        world.nudge("post", 250)
        world.step(0.03)
        with world.copy() as twin:
            twin.settle()
            assert [each.message for each in twin.ruling().violations] == ["The post toppled over."]
        assert "toppled" not in world.ruling().violations[0].message
