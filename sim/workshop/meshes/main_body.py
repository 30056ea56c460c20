"""Telling the body to be flattened from its floor and its details. The shells need not be closed, as a solid's must."""

import numpy as np
import trimesh

from sim.pieces.meshes.triangles import Indices, areas_of
from sim.pieces.notes import Note
from sim.pieces.piece import Floats

WELD = 1e-4
"""Corners this close are one, as a share of the size."""

MOST_SHELLS = 200
"""With more, it is a soup of loose faces."""

LIMB = 0.1
"""A shell with this share of the largest one's surface is a limb; a smaller one, such as an eye, is a detail."""


def find_shells(triangles: Floats, notes: list[Note]) -> list[Indices]:
    """Which triangles make each shell, largest first. A floor is left out, and so are triangles with no area."""
    faces = _welded(triangles)
    labels = _shell_labels(faces)
    areas = areas_of(triangles)
    has_area = areas > 0
    shells = [np.flatnonzero((labels == label) & has_area) for label in np.unique(labels[has_area])]
    shells.sort(key=lambda shell: -areas[shell].sum())

    largest, *others = shells
    if _is_sheet(triangles[largest]):
        is_most = areas[largest].sum() > areas.sum() / 2
        if is_most and others and not _is_sheet(triangles[others[0]]):
            notes.append(Note("Left out a floor or a backdrop."))
            return others
    elif _has_gaps(faces):
        notes.append(Note("Its surface has gaps. The outline is taken across them."))
    return shells


def main_body(shells: list[Floats]) -> Floats:
    """The first, and the large ones that reach into it: an animal may be built of blocks that were never united."""
    low, high = _bounds(shells[0])
    least_area = LIMB * areas_of(shells[0]).sum()
    limbs = []
    for shell in shells:
        shell_low, shell_high = _bounds(shell)
        reaches_in = (shell_low <= high).all() and (shell_high >= low).all()
        if reaches_in and areas_of(shell).sum() > least_area:
            limbs.append(shell)
    return np.vstack(limbs)


def _bounds(triangles: Floats) -> tuple[Floats, Floats]:
    return triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))


def _welded(triangles: Floats) -> Indices:
    """A number for each corner, as [triangle, corner]. Corners in one cell of a fine grid share theirs."""
    points = triangles.reshape(-1, 3) - triangles.min(axis=(0, 1))
    cells = np.rint(points / points.max() / WELD).astype(np.int64)
    keys = cells @ (1, 1 << 20, 1 << 40)  # Single numbers sort far faster than rows.
    _, numbers = np.unique(keys, return_inverse=True)
    return numbers.reshape(-1, 3)


def _shell_labels(faces: Indices) -> Indices:
    """For each triangle, the number of its shell."""
    links = np.vstack([faces[:, [0, 1]], faces[:, [1, 2]]])
    corner_labels = trimesh.graph.connected_component_labels(links, faces.max() + 1)
    labels: Indices = corner_labels[faces[:, 0]]
    # A soup of loose triangles or faces has no parts to speak of.
    mostly_single_faces = labels.max() > 1 and np.median(np.bincount(labels)) <= 2
    if labels.max() > MOST_SHELLS or mostly_single_faces:
        return np.zeros_like(labels)
    return labels


def _has_gaps(faces: Indices) -> bool:
    """Whether any edge belongs to only one triangle."""
    edges = np.sort(np.vstack([faces[:, [0, 1]], faces[:, [1, 2]], faces[:, [0, 2]]]), axis=1)
    edges = edges[edges[:, 0] != edges[:, 1]]
    keys = edges @ (1, faces.size)  # One number for each pair of corners.
    _, uses = np.unique(keys, return_counts=True)
    return bool((uses == 1).any())


def _is_sheet(triangles: Floats) -> bool:
    """Whether all lie in one plane."""
    least, _, most = np.linalg.eigvalsh(np.cov(triangles.reshape(-1, 3).T))
    return bool(least < WELD**2 * most)
