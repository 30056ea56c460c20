"""Telling games in the terminal: as they go, or from a record."""

from collections.abc import Callable, Sequence
from statistics import mean, median

from sim.cli.output import say, say_json, say_table
from sim.games.duel.report import Outcome
from sim.games.turns.report import Report
from sim.race.actions import Action, state_after
from sim.race.bots import HUMAN
from sim.race.driver import Driver
from sim.race.game import Game, summary
from sim.race.rules import COLOURS, Roll, State
from sim.race.scenario import read_action
from sim.race.story import board_text, ending, seat_names, tell
from sim.rates import Rate

# Matches and tournaments

UNDER_A_MOMENT = " " * 11
"""Sets a line in as far as the words that follow a time."""


def tell_duel(outcome: Outcome) -> None:
    """The latest one."""
    names = outcome.players
    duel = outcome.duels[-1]
    left, right = duel.seats
    say(f"Duel {len(outcome.duels)}, {names[left]} against {names[right]}: {duel.roll}.", "cyan")
    for seconds, seat in duel.collapses:
        _tell_moment(seconds, f"Crash! {names[seat]}'s tower comes down.")

    if duel.caller is None or duel.coin_to is None:
        why = "Time is up" if duel.void == "time" else 'Both call "Stop!" at once'
        _tell_moment(duel.seconds, f"{why}, so this duel does not count.")
        return

    _tell_moment(duel.seconds, f'{names[duel.caller]} calls "Stop!"')
    if duel.legal:
        say(f"{UNDER_A_MOMENT}The tower is legal.", "green")
    else:
        faults = " ".join(violation.message for violation in duel.violations)
        say(f"{UNDER_A_MOMENT}Not legal. {faults}", "yellow")
    winner = names[duel.coin_to]
    if outcome.kind == "match":
        say(f"{UNDER_A_MOMENT}The coin goes to {winner}. Coins: {_scores(names, outcome.wins)}.")
    else:
        say(f"{UNDER_A_MOMENT}{winner} wins the duel.")


def _tell_moment(seconds: float, words: str) -> None:
    say(f"  {seconds:5.1f} s  {words}")


def tell_contest_end(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        say_json(outcome.to_dict())
        return
    if outcome.kind == "tournament":
        say(f"Duels won: {_scores(outcome.players, outcome.wins)}.")
    why = "" if outcome.winners else "Too many duels were void. "
    say(f"{why}{outcome.who_wins} the {outcome.kind}.\n", "green")


def tell_matches_won(outcomes: Sequence[Outcome], as_json: bool) -> None:
    """Who won how many, if several matches were played."""
    if len(outcomes) < 2 or as_json:
        return
    names = outcomes[0].players
    winners = [seat for outcome in outcomes for seat in outcome.winners]
    matches_won = [winners.count(seat) for seat in range(len(names))]
    say(f"Matches won: {_scores(names, matches_won)}.")


def retell_contests(outcomes: Sequence[Outcome], as_json: bool) -> None:
    """As the command did that recorded them."""
    for outcome in outcomes:
        if not as_json:
            _retell_duels(outcome)
        tell_contest_end(outcome, as_json)
    tell_matches_won(outcomes, as_json)


def _retell_duels(outcome: Outcome) -> None:
    so_far = outcome.model_copy(update={"duels": ()})
    for duel in outcome.duels:
        so_far = so_far.after(duel)
        tell_duel(so_far)


def _scores(names: Sequence[str], scores: Sequence[int]) -> str:
    return ", ".join(f"{name}: {score}" for name, score in zip(names, scores, strict=True))


# Taking turns


def tell_latest_move(game: Report) -> None:
    """Its latest move, or how it begins."""
    if not game.moves:
        say(f"The {game.animals[game.base]} is the base, and {game.players[game.first]} begins.", "cyan")
        return
    move = game.moves[-1]
    what_happens = {
        "stays": f"{move.height:.0f} mm.",
        "again": "it lies on its flat side. Once more.",
        "out": "it lies on its flat side again, and is out of the game.",
        "falls": "crash!",
    }
    say(f"  {game.players[move.seat]} adds the {game.animals[move.animal]}: {what_happens[move.result]}")


def tell_turns_end(game: Report, as_json: bool) -> None:
    if as_json:
        say_json(game.to_dict())
    else:
        say(f"{game.score}. {game.who_wins}".strip() + "\n", "green")


def tell_turns_total(games: Sequence[Report], as_json: bool) -> None:
    """If several were played."""
    if len(games) < 2 or as_json:
        return
    if not games[0].team:
        losers = [game.loser for game in games]
        lost = ", ".join(f"{name}: {losers.count(seat)}" for seat, name in enumerate(games[0].players))
        say(f"Games lost: {lost}.")
    placed = median(game.placed for game in games)
    say(f"Animals that stayed: {placed:g} in the median. Best height: {max(game.height for game in games):.0f} mm.")


def retell_turns(games: Sequence[Report], as_json: bool) -> None:
    """As the command did that recorded them."""
    for game in games:
        if not as_json:
            for count in range(len(game.moves) + 1):
                tell_latest_move(game.with_moves(*game.moves[:count]))
        tell_turns_end(game, as_json)
    tell_turns_total(games, as_json)


# The jungle race


class Narrator:
    """It follows one game, and says nothing twice."""

    def __init__(self, game: Driver, speak: Callable[[str], None]) -> None:
        self.speak = speak
        self.names = seat_names(game.players)
        self._game = game
        self._actions_told = 0
        self._state_told = game.start
        self._board_shown = ""

    def catch_up(self) -> None:
        for action in self._game.actions[self._actions_told :]:
            before = self._state_told
            self._state_told = state_after(before, action)
            self._actions_told += 1
            if line := _line(before, action, self._state_told, self.names):
                self.speak(line)

    def show_board(self) -> None:
        board = board_text(self._game.state, self.names)
        if board != self._board_shown:
            self.speak(board)
        self._board_shown = board

    def finish(self) -> None:
        self.catch_up()
        self.show_board()
        self.speak(ending(self._game.state, self.names))


def _line(before: State, action: Action, after: State, names: Sequence[str]) -> str:
    """What is done with a roll is set in under it."""
    words = tell(before, action, after, names)
    if words and not isinstance(action, Roll):
        return f"  {words}"
    return words


def tell_scenario(game: Game) -> None:
    for before, text, after in game.history():
        if line := _line(before, read_action(text), after, COLOURS):
            say(f"  {line}")


def tell_races_won(games: Sequence[Driver]) -> None:
    """Who won how many, if several games were finished."""
    ends = [game.state for game in games if game.state.over]
    if len(ends) < 2:
        return
    players = next(game.players for game in games if game.state.over)
    winners = [end.winner for end in ends]
    rows = []
    for seat, name in enumerate(seat_names(players)):
        wins = winners.count(seat)
        rows.append((seat, name, wins, Rate(wins, len(ends))))
    say_table(("Seat", "Player", "Wins", "Share (95% interval)"), rows)
    turns = [end.turns for end in ends]
    say(f"Games took {min(turns)} to {max(turns)} turns: median {median(turns):g}, mean {mean(turns):.1f}.")
    if None in winners:
        say(f"{winners.count(None)} had no winner.")


def retell_races(games: Sequence[Driver], as_json: bool) -> None:
    """As the command did that recorded them."""
    if as_json:
        for game in games:
            if game.state.over:
                say_json(summary(game))
        return
    for game in games:
        if len(games) == 1 or HUMAN in game.players:
            Narrator(game, say).finish()
    tell_races_won(games)
