from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.output import BAD_INPUT, DONE, FAILED, Json, note, say
from sim.cli.scenarios import Picture, Scenarios, for_each, simulate_with_progress
from sim.errors import TeeterError

if TYPE_CHECKING:
    from sim.api.result import Result
    from sim.race.scenario import RaceResult
    from sim.scenario.runner import Ending


def _list_bundled(wanted: bool) -> None:
    if wanted:
        from sim.files.catalogue import bundled
        from sim.files.reading import read_toml

        for name, path in bundled().items():
            say(f"{name:28}{read_toml(path)['name']}")
        raise typer.Exit


def run(
    scenarios: Scenarios,
    picture: Picture = None,
    as_json: Json = False,
    _: Annotated[
        bool, typer.Option("--list", help="List the bundled scenarios.", callback=_list_bundled, is_eager=True)
    ] = False,
) -> None:
    """Simulate scenarios, and judge their towers.

    Exits with 1 if an expectation fails, and with 2 for bad input.

    \b
    Examples:
      teeter run first-tower --picture tower.png
      teeter run my-scenarios/ --json
    """
    statuses = for_each(scenarios, picture, as_json, run_file, tell)
    if len(statuses) > 1 and not as_json:
        bad = f", {statuses.count(BAD_INPUT)} could not run" if BAD_INPUT in statuses else ""
        say(f"\n{statuses.count(DONE)} passed, {statuses.count(FAILED)} failed{bad}")
    raise typer.Exit(max(statuses))


def run_file(file: str) -> "Result | RaceResult":
    from sim import race
    from sim.files import catalogue

    if catalogue.kind_of(catalogue.locate(file)) == "race":
        return race.run(file)
    from sim.api.result import result_of
    from sim.scenario.scenario import load

    ending = simulate_with_progress(load(file))
    for warning in ending.warnings:
        note(f"warning: {file}: {warning}")
    if ending.scenario.puzzle:
        _warn_if_unplayable(file, ending)
    if _breaks_rules_for_animals(ending):
        note(f'note: {file}: to ask only whether a pile of solids stands, put rules = ["standing"] on its first line.')
    return result_of(ending)


def _warn_if_unplayable(file: str, ending: "Ending") -> None:
    from sim.games.puzzles.puzzle import split_steps

    try:
        split_steps(ending.scenario)
    except TeeterError as error:
        note(f"warning: {file}: it will not open as a puzzle: {error}")


def _breaks_rules_for_animals(ending: "Ending") -> bool:
    """Whether a pile of solids stands, but is judged as a tower of the Duel by a file that says nothing of rules."""
    from sim.pieces.piece import all_flat
    from sim.referee.rules import Rule

    broken = {violation.rule for violation in ending.ruling.violations}
    only_untidy = bool(broken) and Rule.STANDING not in broken
    unasked = ending.scenario.rules == set(Rule) and ending.scenario.expect.legal is None
    return only_untidy and unasked and not all_flat(placed.piece for placed in ending.scene.layout)


def tell(result: "Result | RaceResult") -> None:
    from sim.cli.stories import tell_scenario
    from sim.race.scenario import RaceResult

    say(result.name, "cyan")
    if isinstance(result, RaceResult):
        tell_scenario(result.game)
    elif result.legal:
        _tell_legal(result)
    else:
        _tell_illegal(result)
    for miss in result.misses:
        say(f"  FAILED {miss.key}: expected {miss.expected}; got {miss.got}", "red")


def _tell_legal(result: "Result") -> None:
    from sim.referee.rules import Rule, need_only_stand

    if not result.poses:
        say("  There is nothing on the table.")
        return
    if need_only_stand(result.rules):
        say(f"  It stands, {result.height:.1f} mm high.", "green")
    else:
        say(f"  Legal! The tower stands {result.height:.1f} mm high.", "green")
    if {Rule.NARROW_SIDE, Rule.ONE_BY_ONE} <= result.rules:
        say("  Every animal is on its narrow side, and they go up one by one:")
    if result.order:
        say(f"  {' > '.join(['table', *result.order])}")


def _tell_illegal(result: "Result") -> None:
    from sim.referee.rules import verdict

    say(f"  {verdict(result.rules, legal=False)}.", "yellow")
    for violation in result.violations:
        say(f"  - {violation.message} ({violation.rule})")
    pairs = [" + ".join(pair) for pair in result.contacts]
    say(f"  Touching: {', '.join(pairs) or 'nothing'}")
