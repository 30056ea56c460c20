"""Painted pieces as glTF: in metres, and with y up."""

from typing import Any

import numpy as np
import trimesh

from sim.stack.layout import Layout, free_id
from sim.workshop.solid_export import Y_UP, to_show


def scene(layout: Layout) -> bytes:
    """Each piece is a node that has its id, and its origin at its centre of mass."""
    nodes = trimesh.Scene(base_frame=free_id("scene", [placed.id for placed in layout]))
    for placed in layout:
        mesh = to_show(placed.piece)
        mesh.apply_scale(1 / 1000)
        transform = np.eye(4)
        transform[:3, :3] = Y_UP @ placed.pose.rotation @ Y_UP.T
        transform[:3, 3] = Y_UP @ placed.pose.position / 1000
        nodes.add_geometry(mesh, node_name=placed.id, geom_name=placed.id, transform=transform)
    return glb(nodes)


def glb(nodes: trimesh.Scene) -> bytes:
    return bytes(trimesh.exchange.gltf.export_glb(nodes, include_normals=True, tree_postprocessor=_sign))


def _sign(gltf: dict[str, Any]) -> None:
    """A file that trimesh has signed is not trusted to have y up."""
    gltf["asset"]["generator"] = "Teeter"
