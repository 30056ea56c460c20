"""The public surface is pinned in tests/data/api.txt, so that none of it changes by accident."""

import dataclasses
import inspect
from pathlib import Path

import pytest
import typer

import sim
import sim.envs
import sim.race
from sim.api.showing import Shown
from sim.api.study import Cell, Trial
from sim.cli.app import app
from sim.draw.photo import Photo
from sim.envs.stack import StackEnv
from sim.errors import Miss
from sim.games.duel.report import DuelReport
from sim.race.scenario import RaceResult
from sim.referee.roll import Roll
from sim.referee.rules import Ruling
from sim.stack.layout import Contact, Event
from sim.statics.balance import Force, Joint

ROOT = Path(__file__).parents[1]
MANUALS = {sim: "python.md", sim.race: "race.md", sim.envs: "environments.md"}
RETURNED = (DuelReport, Miss, RaceResult, Roll, Ruling, Joint, Force, Contact, Event, Cell, Trial, Photo)


def call(function):
    def shown(parameter):
        default = parameter.default
        return parameter.replace(annotation=parameter.empty, default=... if inspect.isfunction(default) else default)

    return str(inspect.Signature(list(map(shown, inspect.signature(function).parameters.values()))))


def members(name, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    fields += [*getattr(kind, "_fields", ()), *getattr(kind, "model_fields", ())]
    yield f"{name}: {', '.join(field for field in fields if field[0] != '_')}".rstrip()
    for key, member in (vars(Shown) | vars(kind) if issubclass(kind, Shown) else vars(kind)).items():
        if key[0] != "_" and isinstance(member, property):
            yield f"{name}.{key}"
        elif key[0] != "_" and (inspect.isfunction(member) or isinstance(member, classmethod)):
            yield f"{name}.{key}{call(getattr(kind, key))}"


def commands(name="teeter", command=None):
    yield name, (command := command or typer.main.get_command(app))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def surface():
    for module in MANUALS:
        for key in module.__all__:
            name, thing = f"{module.__name__}.{key}", getattr(module, key)
            if inspect.isclass(thing):
                yield from members(name, thing)
            else:
                yield f"{name}{call(thing)}" if callable(thing) else f"{name} = {thing!r}"
    for kind in RETURNED:
        yield from members(f"({kind.__name__})", kind)
    yield f"teeter/Stack-v0{call(StackEnv)}"
    for name, command in commands():
        yield f"{name}: {' '.join(option for parameter in command.params for option in parameter.opts)}".rstrip()


def test_the_public_surface_is_as_pinned():
    assert sorted(surface()) == sorted((ROOT / "tests/data/api.txt").read_text("utf-8").splitlines())


@pytest.mark.parametrize("module", MANUALS, ids=lambda module: module.__name__)
def test_every_public_name_is_in_the_manual(module):
    manual = (ROOT / "docs" / MANUALS[module]).read_text("utf-8")
    prefix = {sim: "sim.", sim.race: "race.", sim.envs: ""}[module]
    assert [name for name in module.__all__ if f"`{prefix}{name}" not in manual] == []


@pytest.mark.parametrize("name", dict(commands()))
def test_every_help_has_an_example(name, teeter):
    status, out, _ = teeter(*name.split()[1:], "--help")
    assert (status, f"    {name} " in out.partition("Example")[2]) == (0, True)
