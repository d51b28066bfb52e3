"""The compiled depth-first search over boxes of weights.

A box is a pair of corners, LOW and HIGH. Over it each plane's value has a range, which makes the
plane settled (one sign throughout) or open. That bounds each pick's rank, and so the cost from
below. A box's halves inherit only its open planes, and update their ranges along one axis.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from trustsurvey.analysis.calibration.planes import Planes
from trustsurvey.trust.arrays import TOLERANCE, Floats, Ints

LOW, HIGH = 0, 1
# Columns of Workspace.planes, after LOW and HIGH: the ends of the plane's range.
PLANE = 2
# Columns of Workspace.picks, after LOW and HIGH: the ends of the range of the pick's own score.
PICK, OPEN_PLANES, SETTLED_RANK, LEAST_COST = 2, 3, 4, 5
# Columns of Workspace.levels: where the level's planes and picks start, and the box's bound.
FIRST_PLANE, FIRST_PICK, BOUND = 0, 1, 2

SAMPLED_PLANES = 48


class Workspace(NamedTuple):
    """One thread's stacks. Level d holds what is still open in the current box of depth d."""

    planes: Ints
    picks: Ints
    levels: Ints
    level_boxes: Ints
    waiting_boxes: Ints
    waiting_levels: Ints
    waiting_axes: Ints
    spreads: Floats


def make_workspace(planes: Planes, values_per_axis: int) -> Workspace:
    kinds, plane_count = planes.normals.shape
    # A split keeps at most three quarters of an axis, rounded up.
    depth = kinds * (math.ceil(math.log(values_per_axis, 4 / 3)) + 2) + 3

    def blank(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    return Workspace(
        planes=blank(depth * plane_count + 1, 3),
        picks=blank(depth * len(planes.base_ranks), 6),
        levels=blank(depth + 1, 3),
        level_boxes=blank(depth, 2, kinds),
        waiting_boxes=blank(depth, 2, kinds),
        waiting_levels=blank(depth),
        waiting_axes=blank(depth),
        spreads=np.zeros(kinds),
    )


@njit(cache=True, nogil=True)
def explore(planes: Planes, box: Ints, step: int, best: Ints, budget: int, work: Workspace) -> int:
    """Search `box`, visiting at most `budget` boxes.

    `best` is the cost and then the weights to beat, and is updated in place. Returns how many
    boxes are left unsearched at the start of `work.waiting_boxes`.
    """
    kinds = box.shape[1]
    _load(planes, box, work)
    _copy_box(box, work.waiting_boxes[0])
    work.waiting_levels[0], work.waiting_axes[0] = 1, 0
    waiting = 1
    for _ in range(budget):
        if waiting == 0:
            break
        waiting -= 1
        level = work.waiting_levels[waiting]
        current = work.level_boxes[level]
        _copy_box(work.waiting_boxes[waiting], current)

        # Among equal costs the earliest point wins, whichever thread finds it.
        limit = best[0] - 1
        for kind in range(kinds):
            if current[LOW, kind] != best[1 + kind]:
                limit += current[LOW, kind] < best[1 + kind]
                break
        if not _narrow(planes, level, work.waiting_axes[waiting], limit, work):
            continue
        if work.levels[level + 1, FIRST_PICK] == work.levels[level, FIRST_PICK]:
            best[0] = work.levels[level, BOUND]
            for kind in range(kinds):
                best[1 + kind] = current[LOW, kind]
            continue

        axis = _choose_axis(planes, level, work)
        middle = _last_of_lower_half(current[LOW, axis], current[HIGH, axis], step)
        for place in range(waiting, waiting + 2):
            _copy_box(current, work.waiting_boxes[place])
            work.waiting_levels[place], work.waiting_axes[place] = level + 1, axis
        low_first = 1 if best[1 + axis] <= middle else 0
        work.waiting_boxes[waiting + low_first, HIGH, axis] = middle
        work.waiting_boxes[waiting + 1 - low_first, LOW, axis] = middle + step
        waiting += 2
    return waiting


@njit(cache=True, nogil=True)
def _last_of_lower_half(low: int, high: int, step: int) -> int:
    """Only ratios of weights matter, so split near the geometric mean."""
    steps = (high - low) // step
    below_mean = int(math.sqrt(float(low) * high) - low) // step
    return low + step * min(max(below_mean, steps // 4), steps - 1)


@njit(cache=True, nogil=True)
def _copy_box(source: Ints, target: Ints) -> None:
    # Slice assignment takes numba seconds to compile.
    for kind in range(source.shape[1]):
        target[LOW, kind], target[HIGH, kind] = source[LOW, kind], source[HIGH, kind]


@njit(cache=True, nogil=True)
def _load(planes: Planes, box: Ints, work: Workspace) -> None:
    """Fill level 0 with every plane and pick, and their ranges over `box`."""
    kinds, plane_count = planes.normals.shape
    pick_count = len(planes.base_ranks)
    for plane in range(plane_count):
        low = high = 0
        for kind in range(kinds):
            normal = planes.normals[kind, plane]
            low += min(normal * box[LOW, kind], normal * box[HIGH, kind])
            high += max(normal * box[LOW, kind], normal * box[HIGH, kind])
        row = work.planes[plane]
        row[LOW], row[HIGH], row[PLANE] = low, high, plane
    for pick in range(pick_count):
        row = work.picks[pick]
        row[LOW] = row[HIGH] = row[LEAST_COST] = 0
        for kind in range(kinds):
            row[LOW] += planes.pick_counts[kind, pick] * box[LOW, kind]
            row[HIGH] += planes.pick_counts[kind, pick] * box[HIGH, kind]
        row[PICK], row[SETTLED_RANK] = pick, planes.base_ranks[pick]
        row[OPEN_PLANES] = planes.starts[pick + 1] - planes.starts[pick]
    _copy_box(box, work.level_boxes[0])
    work.levels[1, FIRST_PLANE], work.levels[1, FIRST_PICK] = plane_count, pick_count


@njit(cache=True, nogil=True)
def _narrow(planes: Planes, level: int, axis: int, limit: int, work: Workspace) -> bool:
    """Fill `level` from its parent's. Returns False as soon as the bound passes `limit`."""
    box, parent = work.level_boxes[level], work.level_boxes[level - 1]
    raised, lowered = box[LOW, axis] - parent[LOW, axis], parent[HIGH, axis] - box[HIGH, axis]
    normals, repeats, stack, picks = planes.normals[axis], planes.repeats, work.planes, work.picks
    # Unsigned indices spare the inner loop numba's checks for negative ones.
    read = np.uint64(work.levels[level - 1, FIRST_PLANE])
    write = np.uint64(work.levels[level, FIRST_PLANE])
    next_pick = work.levels[level, FIRST_PICK]
    bound = work.levels[level - 1, BOUND]
    if bound > limit:
        return False
    for source in range(work.levels[level - 1, FIRST_PICK], work.levels[level, FIRST_PICK]):
        pick = picks[source, PICK]
        own_low = picks[source, LOW] + planes.pick_counts[axis, pick] * raised
        own_high = picks[source, HIGH] - planes.pick_counts[axis, pick] * lowered
        narrow_tie, wide_tie = int(own_low * TOLERANCE), int(own_high * TOLERANCE)
        settled = picks[source, SETTLED_RANK]
        best_rank = worst_rank = settled
        first_written, stop = write, read + np.uint64(picks[source, OPEN_PLANES])
        for entry in range(read, stop):
            plane = np.uint64(stack[entry, PLANE])
            shift = normals[plane] * (raised - lowered)
            low, high = stack[entry, LOW] + max(shift, 0), stack[entry, HIGH] + min(shift, 0)
            low_sign = np.int64(low > wide_tie) - np.int64(low < -narrow_tie)
            high_sign = np.int64(high > narrow_tie) - np.int64(high < -wide_tie)
            best_rank += repeats[plane] * low_sign
            worst_rank += repeats[plane] * high_sign
            # Always write, and step on only if open: a branch here would be a coin toss.
            stack[write, LOW], stack[write, HIGH], stack[write, PLANE] = low, high, plane
            settled += repeats[plane] * low_sign * np.int64(low_sign == high_sign)
            write += np.uint64(low_sign != high_sign)
        read = stop

        first, last = planes.first_positions[pick], planes.last_positions[pick]
        least_cost = max(best_rank - last, first - worst_rank, 0)
        bound += least_cost - picks[source, LEAST_COST]
        if bound > limit:
            return False
        if best_rank == worst_rank or (first <= best_rank and worst_rank <= last):
            write = first_written
            continue
        row = picks[next_pick]
        row[LOW], row[HIGH], row[PICK] = own_low, own_high, pick
        row[OPEN_PLANES] = write - first_written
        row[SETTLED_RANK], row[LEAST_COST] = settled, least_cost
        next_pick += 1
    work.levels[level, BOUND] = bound
    work.levels[level + 1, FIRST_PLANE], work.levels[level + 1, FIRST_PICK] = write, next_pick
    return True


@njit(cache=True, nogil=True)
def _choose_axis(planes: Planes, level: int, work: Workspace) -> int:
    """The axis that accounts for most of the ranges of a sample of the open planes."""
    box, spreads = work.level_boxes[level], work.spreads
    first, stop = work.levels[level, FIRST_PLANE], work.levels[level + 1, FIRST_PLANE]
    for kind in range(len(spreads)):
        spreads[kind] = 1e-30
    for entry in range(first, stop, (stop - first) // SAMPLED_PLANES + 1):
        row = work.planes[entry]
        share = planes.repeats[row[PLANE]] / (row[HIGH] - row[LOW] + 1)
        for kind in range(len(spreads)):
            spreads[kind] += abs(planes.normals[kind, row[PLANE]]) * share
    axis = 0
    for kind in range(len(spreads)):
        spreads[kind] *= box[HIGH, kind] - box[LOW, kind]
        if spreads[kind] > spreads[axis]:
            axis = kind
    return axis
