"""The contact forces that hold rigid bodies still, as a linear program in 3D. It knows nothing of their shapes."""

from typing import NamedTuple

import highspy
import numpy as np

from sim.errors import TeeterError
from sim.pieces.piece import Floats
from sim.statics.plane import Bools, Ints

FACETS = 16
"""A friction cone is a pyramid of this many sides. That is exact along and across the plane, and 2% shy at worst."""

FINE_FACETS = 64
"""Or of this many, where any direction may matter: 0.12% shy at worst."""

UNHELD = 1e-7
"""Balanced means that no more than this share of any piece's weight is left unheld: the solver's own precision."""

HARDEST_PULL = 1e5
"""As a share of the weight: a tilt within 0.001° of upright. What grips the table's edge could hold any pull."""

NEARLY_Y = 0.9
"""A normal that lies further along y than this (a cosine) is too near that axis to take its tangents from it."""

FIRST_EDGES = 4
"""The program begins with this many edges of each cone. They are enough for most contacts."""

WORTHWHILE = 1e-7
"""Another edge joins them if a unit push along it would lower the cost by more: the solver's own precision."""

LENDING = 1e-2
PRESSING = 1e-5
RUBBING = 1e-6
"""Beside help from outside, which costs 1: what a unit of force costs at a rationed contact. Friction beyond its
ration costs most, and a push more than friction, so nothing is pressed that friction could hold."""

NO_LENDING = (1e3, 1e7)
"""What friction beyond a ration costs beside a unit of pull: more than a lever could gain by it. The first is kinder to
the solver. The second is for a load that acts very near to a pivot."""

NORMAL_DIGITS = 2
"""The contacts of a joint whose normals agree to this many decimals are one face, and share a ration."""

ALIKE = 100
"""Bodies whose weights are within this ratio need no scaling by the solver, which would slow a large wall by half."""

SOLVER_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "presolve": "off",  # It takes longer than a small program does.
    "dual_simplex_cost_perturbation_multiplier": 30.0,  # Pushes cost nothing, so ties abound. This breaks them sooner.
}

ANSWERED = (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)

DUAL_SIMPLEX = 1
PRIMAL_SIMPLEX = 4
"""HiGHS's numbers for them."""


class Bodies(NamedTuple):
    """Body 0 is the table, which never moves."""

    centres: Floats
    """[body, 3]"""
    masses: Floats
    reaches: Floats
    """From the centre to the furthest corner."""

    @property
    def levers(self) -> Floats:
        """[body, 6]: 1 for a force, and its reach for a moment. Divided by these, the two are in one unit."""
        return np.repeat([np.ones_like(self.reaches), self.reaches], 3, axis=0).T

    def sideways(self, x: float, y: float) -> Floats:
        """The load of a pull on each, as strong as its weight."""
        return np.outer(self.masses, (x, y, 0, 0, 0, 0))


class PointContacts(NamedTuple):
    pairs: Ints
    """[contact, 2]: the bodies that touch."""
    points: Floats
    """[contact, 3]"""
    normals: Floats
    """[contact, 3]: unit vectors from the first body into the second."""
    frictions: Floats
    """[contact]"""

    def take(self, index: Ints | Bools) -> "PointContacts":
        return PointContacts._make(array[index] for array in self)

    def stacked(self, least_rise: float) -> Ints:
        """The pairs whose normal rises or falls by more (a sine), as [contact, (under, over)]."""
        rise = self.normals[:, 2]
        return np.concatenate([self.pairs[rise > least_rise], self.pairs[rise < -least_rise, ::-1]])


class Limit(NamedTuple):
    """An answer of the program, with the way in which the bodies give way beyond it."""

    share: float
    """Of the weight."""
    motion: Floats
    """[body, 6]: velocity and spin, backwards and to no particular scale. It is the program's dual solution."""
    brushes: Bools
    """[contact]: whether it is on a rationed face that has no load, so that it slips freely."""
    is_rationed: bool
    """Whether it depends on how much friction a rationed contact has earned."""


class Program:
    """Unknown: each contact's push along each edge of its cone. Each body's forces and moments must cancel.

    One model serves every question. Its columns are help from outside for each equation, either way; a pull by any
    load; friction beyond each ration; and the pushes. Few edges are ever used, so they join the model as they
    prove useful.

    A contact that is `rationed` has no cone. Its face may have a given amount of friction, however hard it is pressed.
    """

    def __init__(self, bodies: Bodies, contacts: PointContacts, rationed: Bools, facets: int) -> None:
        self._pairs = contacts.pairs
        self._pushes = _cone_edges(contacts, rationed, facets)  # [contact, edge, 3]
        self._edges = facets + 1
        self._costs = np.outer(rationed, [PRESSING, *[RUBBING] * facets])  # [contact, edge]
        self._in_model = np.empty(0, np.intp)  # The flat index of each push that has a column, in their order.

        # Each body's equations are in units of its own weight and reach, so that all count alike.
        self._scale = np.repeat(1 / bodies.masses[:, None], 6, axis=1)  # [body, 6]
        self._scale[:, 3:] /= bodies.reaches[:, None]
        self._weights = bodies.masses[:, None] * bodies.levers
        self._load = np.zeros(6 * len(bodies.masses) - 6)  # That of the last pull.
        # A contact's unit lies between its bodies' weights, or a crumb's pushes would be lost in the solver's rounding.
        masses = bodies.masses[1:]
        with_table = np.append(masses.mean(), masses)
        self._units = np.sqrt(with_table[self._pairs].prod(axis=1))[:, None]  # [contact, 1]
        self._wrenches = self._scaled_wrenches(bodies.centres, contacts.points)

        # After the equations comes a row for each ration.
        self._equations = 6 * len(masses)
        self._rationed = np.flatnonzero(rationed)
        self._frictions = contacts.frictions[rationed]
        self._face = _faces(contacts.take(self._rationed))  # [rationed contact]
        self._ration_row = np.full(len(rationed), -1)  # [contact]
        self._ration_row[rationed] = self._equations + self._face
        self.rations = np.zeros(self._face.max(initial=-1) + 1)
        """[face]: the most friction that each may have. At first there is none."""

        self._help = np.arange(2 * self._equations, dtype=np.int32)
        self._pull = len(self._help)
        self._lent = self._pull + 1 + np.arange(len(self.rations), dtype=np.int32)
        self._first_push = self._pull + 1 + len(self._lent)
        self._solver = _model_without_pushes(self._equations, len(self.rations))
        if masses.max() < ALIKE * masses.min():
            self._solver.setOptionValue("simplex_scale_strategy", 0)
        every_push = np.arange(self._costs.size).reshape(self._costs.shape)
        self._add_pushes(np.append(every_push[:, 1 :: facets // FIRST_EDGES], every_push[rationed, 0]))
        self._holding_weight = len(self._in_model)  # So many of them hold the weight alone, once that is known.

    def unheld(self, *, again: bool = False) -> Limit:
        """The least help from outside with which everything balances. Ask this first: the other questions end it.

        `again` goes on from the last answer to the same question, after new rations.
        """
        self._solve(good_enough=-np.inf if len(self._rationed) else UNHELD, afresh=not again)
        self._holding_weight = len(self._in_model)
        values = np.array(self._solver.getSolution().col_value)
        return self._limit(float(values[self._help].sum() + values[self._lent].sum()))

    def hardest_pull(self, load: Floats, *, again: bool = False) -> Limit | None:
        """How many times a load can be held: [body, (force, moment)]. None if even the weight cannot."""
        if not again:
            self._forbid_help()
            scaled = (load / self._weights)[1:].ravel()
            for row in np.flatnonzero(scaled != self._load).tolist():
                self._solver.changeCoeff(row, self._pull, scaled[row])
            self._load = scaled
            self._solver.changeColBounds(self._pull, 0, HARDEST_PULL)
        for cost in NO_LENDING:
            self._solver.changeColsCost(len(self._lent), self._lent, np.full(len(self._lent), cost))
            if not self._solve(afresh=not again):
                break
            pull, *lent = self._solver.getSolution().col_value[self._pull : self._first_push]
            if sum(lent) < UNHELD:
                return self._limit(pull)
            if pull < UNHELD:  # It is the weight that needs more friction.
                break
        return None

    def set_rations(self, rations: Floats) -> None:
        self.rations = rations
        for row, ration in enumerate(rations.tolist(), self._equations):
            self._solver.changeRowBounds(row, -np.inf, ration)

    def frictions(self) -> tuple[Floats, Floats]:
        """For each rationed face, in the last answer: the friction that its push could give, and that which it had."""
        amounts = self._amounts()[self._rationed]
        earned = np.bincount(self._face, self._frictions * amounts[:, 0])
        used = np.bincount(self._face, amounts[:, 1:].sum(axis=1))
        return np.asarray(earned, float), np.asarray(used, float)

    def prepare_pull(self, x: float, y: float) -> None:
        """Before each of many pulls: forget the edges that the last one needed, and add those that resist this one."""
        spare = self._first_push + np.arange(self._holding_weight, len(self._in_model), dtype=np.int32)
        self._solver.deleteCols(len(spare), spare)
        self._in_model = self._in_model[: self._holding_weight]
        resisting = (self._pushes @ np.array([x, y, 0])).argmin(axis=1)
        self._add_pushes(np.setdiff1d(np.arange(len(resisting)) * self._edges + resisting, self._in_model))

    def forces(self) -> Floats | None:
        """The least, on each contact's second body: [contact, 3], in the unit of the masses. Ask `unheld` first."""
        self._forbid_help()
        # The cone's axis is shorter than its edges, so the forces do without friction where they can.
        sideways = np.linalg.norm(self._pushes - self._pushes[:, :1], axis=-1)
        self._costs = (1 + sideways) * self._units / self._units.mean()
        columns = self._first_push + np.arange(len(self._in_model), dtype=np.int32)
        self._solver.changeColsCost(len(columns), columns, self._costs.ravel()[self._in_model])
        axes = np.arange(0, self._costs.size, self._edges)
        self._add_pushes(np.setdiff1d(axes, self._in_model))
        if not self._solve():
            return None
        return np.asarray((self._amounts()[..., None] * self._pushes).sum(axis=1) * self._units)

    def _limit(self, share: float) -> Limit:
        brushes = np.zeros(len(self._pairs), bool)
        is_short = False
        if len(self._rationed):
            brushes[self._rationed] = self.frictions()[0][self._face] <= 0
            is_short = bool(((self._prices() < -LENDING) & (self.rations > 0)).any())
        return Limit(share, self._duals() * self._scale, brushes, is_short)

    def _prices(self) -> Floats:
        """What a unit more of each ration would change the cost by."""
        return np.array(self._solver.getSolution().row_dual[self._equations :])

    def _amounts(self) -> Floats:
        """Of each push, as [contact, edge]."""
        amounts = np.zeros(self._costs.shape)
        amounts.flat[self._in_model] = self._solver.getSolution().col_value[self._first_push :]
        return amounts

    def _scaled_wrenches(self, centres: Floats, points: Floats) -> Floats:
        """What a unit push does to each of its two bodies, as [contact, edge, body, 6]."""
        arms = points[:, None] - centres[self._pairs]  # [contact, body, 3]
        pushes = self._pushes * self._units[..., None]
        forces = pushes[:, :, None] * np.array([[-1], [1]])
        moments = cross_3d(arms[:, None], forces)
        return np.asarray(np.concatenate([forces, moments], axis=-1) * self._scale[self._pairs][:, None])

    def _add_pushes(self, pushes: Ints) -> None:
        contact, edge = np.divmod(pushes, self._edges)
        values = self._wrenches[contact, edge].reshape(-1, 12)
        rows = (6 * (self._pairs[contact, :, None] - 1) + np.arange(6)).reshape(-1, 12)
        values = np.column_stack([values, edge > 0])
        rows = np.column_stack([rows, self._ration_row[contact]])
        kept = (rows >= 0) & (values != 0)  # The table has no equations.
        _add_columns(self._solver, self._costs[contact, edge], kept.sum(axis=1), rows[kept], values[kept])
        self._in_model = np.concatenate([self._in_model, pushes])

    def _forbid_help(self) -> None:
        nothing = np.zeros(len(self._help))
        self._solver.changeColsBounds(len(self._help), self._help, nothing, nothing)

    def _solve(self, good_enough: float = -np.inf, *, afresh: bool = True) -> bool:
        """Until the cost is good enough, or no further edge would lower it. False if there is no solution."""
        if afresh:
            self._solver.clearSolver()  # Another question's answer is a worse start than none.
        self._solver.setOptionValue("simplex_strategy", DUAL_SIMPLEX)
        while True:
            self._solver.run()
            status = self._solver.getModelStatus()
            if status not in ANSWERED:
                status = self._run_carefully()
            if status == highspy.HighsModelStatus.kInfeasible:
                return False
            if status != highspy.HighsModelStatus.kOptimal:
                raise TeeterError("statics cannot decide this layout. Use `teeter run` to simulate it.")
            if self._solver.getObjectiveValue() < good_enough:
                return True
            useful = self._useful_pushes()
            if not len(useful):
                return True
            self._add_pushes(useful)
            # New columns leave the solution feasible, so the primal method can go on from it.
            self._solver.setOptionValue("simplex_strategy", PRIMAL_SIMPLEX)

    def _run_carefully(self) -> highspy.HighsModelStatus:
        """Contacts that nearly coincide can defeat the quick settings. These are HiGHS's own."""
        self._solver.clearSolver()
        self._solver.resetOptions()
        self._solver.setOptionValue("output_flag", False)
        self._solver.run()
        return self._solver.getModelStatus()

    def _useful_pushes(self) -> Ints:
        """Each contact's best edge outside the model, if it would lower the cost."""
        gains = np.einsum("cebw,cbw->ce", self._wrenches, self._duals()[self._pairs]) - self._costs
        if len(self._rationed):
            gains[self._rationed, 1:] += np.where(self.rations > 0, self._prices(), -np.inf)[self._face, None]
        gains.flat[self._in_model] = 0
        contacts = np.flatnonzero(gains.max(axis=1) > WORTHWHILE)
        return np.asarray(contacts * self._edges + gains[contacts].argmax(axis=1))

    def _duals(self) -> Floats:
        """As [body, 6], with zeros for the table."""
        return np.concatenate([np.zeros(6), self._solver.getSolution().row_dual[: self._equations]]).reshape(-1, 6)


def cross_3d(a: Floats, b: Floats) -> Floats:
    """Along the last axis. For a small layout, `np.cross` spends several times as long on its arguments."""
    x = a[..., 1] * b[..., 2] - a[..., 2] * b[..., 1]
    y = a[..., 2] * b[..., 0] - a[..., 0] * b[..., 2]
    z = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return np.stack([x, y, z], axis=-1)


def tangents(normals: Floats) -> tuple[Floats, Floats]:
    """Two directions that are square to each normal and to one another. All are [contact, 3]."""
    reference = np.where(abs(normals[:, 1:2]) < NEARLY_Y, [0.0, 1.0, 0.0], [1.0, 0.0, 0.0])
    along = cross_3d(normals, reference)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    return along, cross_3d(along, normals)


def _faces(contacts: PointContacts) -> Ints:
    """For each contact, the number of the face that it is on."""
    if not len(contacts.pairs):
        return np.empty(0, np.intp)
    keys = np.column_stack([contacts.pairs, contacts.normals.round(NORMAL_DIGITS) + 0.0])
    return np.asarray(np.unique(keys, axis=0, return_inverse=True)[1])


def _cone_edges(contacts: PointContacts, rationed: Bools, facets: int) -> Floats:
    """For each contact, its normal and then the edges of its friction cone, as [contact, edge, 3].

    Those of a rationed contact are friction alone.
    """
    along, across = tangents(contacts.normals)
    ring = np.append(0, np.exp(2j * np.pi * np.arange(facets) / facets))[:, None]
    sideways = np.where(rationed, 1, contacts.frictions)[:, None, None] * ring
    normals = contacts.normals[:, None] * (~rationed[:, None, None] | (ring == 0))
    return np.asarray(normals + sideways.real * along[:, None] + sideways.imag * across[:, None])


def _model_without_pushes(equations: int, rations: int) -> highspy.Highs:
    """Help costs what it gives. The pull earns what it takes, but is held at nought."""
    solver = highspy.Highs()
    for option, value in SOLVER_OPTIONS.items():
        solver.setOptionValue(option, value)
    weight = np.tile([0.0, 0.0, 1.0, 0.0, 0.0, 0.0], equations // 6)
    least = np.append(weight, np.full(rations, -np.inf))
    most = np.append(weight, np.zeros(rations))
    solver.addRows(len(least), least, most, 0, np.zeros(len(least), np.int32), np.empty(0, np.int32), np.empty(0))
    ones = np.ones(equations)
    for sign in (1, -1):
        _add_columns(solver, ones, np.ones(equations, np.intp), np.arange(equations), sign * ones)
    solver.addCol(-1, 0, 0, 0, np.empty(0, np.int32), np.empty(0))
    each = np.ones(rations)
    _add_columns(solver, LENDING * each, np.ones(rations, np.intp), equations + np.arange(rations), -each)
    return solver


def _add_columns(solver: highspy.Highs, costs: Floats, sizes: Ints, rows: Ints, values: Floats) -> None:
    """Unknowns that are not negative. Each column takes the next so many of the rows and values."""
    count = len(costs)
    starts = (np.cumsum(sizes) - sizes).astype(np.int32)
    solver.addCols(
        count, costs, np.zeros(count), np.full(count, np.inf), len(rows), starts, rows.astype(np.int32), values
    )
