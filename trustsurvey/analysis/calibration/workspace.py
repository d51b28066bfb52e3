"""The memory that one thread of the search works in.

A box is a pair of corners, LOW and HIGH. A level is a box that was bounded exactly; it lists the
planes that are still open there, for the smaller boxes inside it to go on from.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trustsurvey.analysis.calibration.planes import Planes
from trustsurvey.trust.arrays import Floats, Ints

Shorts = NDArray[np.int16]

LOW, HIGH = 0, 1
# Columns of `open_picks`. SLOPE is how the pick's cost goes with its rank: -1, 0 or 1.
PICK, OPEN_PLANES, SETTLED_RANK, SLOPE = 0, 1, 2, 3
# Columns of `levels`. FLOOR is the quick bound with every open plane at its most favourable.
FIRST_PLANE, FIRST_PICK, SETTLED_COST, FLOOR, MISLED = 0, 1, 2, 3, 4
# Columns of `waiting`.
LEVEL, BOUND, ROW = 0, 1, 2
# Rows of `packed`; one per kind follows.
REPEATS, NORMALS = 0, 1
# Packed rows are padded to whole vector registers.
LANES = 64


class Workspace(NamedTuple):
    levels: Ints
    spreads: Floats  # by level and kind: how much a unit of that weight moves the open planes
    open_picks: Ints
    open_planes: Ints
    ranges: Ints  # of the newest level's open planes: LOW, HIGH and the width of a tie
    packed: Shorts  # by level
    waiting: Ints
    waiting_boxes: Ints
    lows: Shorts  # by a waiting box's ROW: each packed plane's lowest value, plus 1


def make_workspace(planes: Planes, values_per_axis: int) -> Workspace:
    """Sized for the worst case. The system only provides the pages that are touched."""
    plane_count, kinds = planes.normals.shape
    # A split keeps at most three quarters of an axis, rounded up.
    depth = kinds * (math.ceil(math.log(values_per_axis, 4 / 3)) + 2) + 3
    return Workspace(
        levels=np.zeros((depth + 1, 5), np.int64),
        spreads=np.zeros((depth, kinds)),
        open_picks=np.zeros((depth * len(planes.base_ranks), 4), np.int64),
        open_planes=np.zeros(depth * plane_count + 1, np.int64),
        ranges=np.zeros((plane_count + 1, 3), np.int64),
        packed=np.zeros((depth, NORMALS + kinds, plane_count + LANES), np.int16),
        waiting=np.zeros((depth, 3), np.int64),
        waiting_boxes=np.zeros((depth, 2, kinds), np.int64),
        lows=np.zeros((2 * depth, plane_count + LANES), np.int16),
    )
