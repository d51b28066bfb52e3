"""The compiled depth-first search over boxes of weights.

Over a box, each plane is settled (one sign throughout) or open. That bounds each pick's rank, and
so the cost from below. Two bounds share the work:

- The exact one goes pick by pick, in 64 bits. Only it ever accepts a point.
- The quick one replaces each pick's cost by a line below it. That leaves one flat sum over planes,
  in 16 bits rounded down, which the processor does 16 planes at a time. It only ever drops boxes,
  and it handles nearly all of them.

numba's cache notices changes only to the file of the function called, so these stay in one.
"""

import math

import numpy as np
from numba import njit

from trustsurvey.analysis.calibration.planes import Planes
from trustsurvey.analysis.calibration.workspace import (
    BOUND,
    FIRST_PICK,
    FIRST_PLANE,
    FLOOR,
    HIGH,
    LANES,
    LEVEL,
    LOW,
    MISLED,
    NORMALS,
    OPEN_PLANES,
    PICK,
    REPEATS,
    ROW,
    SETTLED_COST,
    SETTLED_RANK,
    SLOPE,
    Shorts,
    Workspace,
)
from trustsurvey.trust.arrays import TOLERANCE, Ints

TIE = 2  # the third column of `ranges`
SHORT_BITS = 15
DROPPED = -1
BLOCK = 4096
# An exact bound costs as much as hundreds of quick ones. It pays, by shedding settled planes, for
# a box that is this much smaller than its level's and still holds this many points.
RENEW_AFTER_SHRINKING = 24
RENEW_ABOVE_POINTS = 300_000


@njit(cache=True, nogil=True)
def explore(planes: Planes, box: Ints, step: int, best: Ints, budget: int, work: Workspace) -> int:
    """Search `box`, visiting at most `budget` boxes.

    `best` is the cost and then the weights to beat, and is updated in place. Returns how many
    boxes are left unsearched at the start of `work.waiting_boxes`.
    """
    kinds = box.shape[1]
    levels, waiting, boxes, spreads = work.levels, work.waiting, work.waiting_boxes, work.spreads
    packed, lows = work.packed, work.lows
    _open_everything(planes, work)
    for kind in range(kinds):
        boxes[0, LOW, kind], boxes[0, HIGH, kind] = box[LOW, kind], box[HIGH, kind]
    waiting[0, LEVEL] = waiting[0, BOUND] = waiting[0, ROW] = 0
    volumes = np.zeros(len(levels))
    top = 0
    while top >= 0 and budget > 0:
        budget -= 1
        # Among equal costs the earliest point wins, whichever thread finds it.
        limit = best[0] - 1
        for kind in range(kinds):
            if boxes[top, LOW, kind] != best[1 + kind]:
                limit += boxes[top, LOW, kind] < best[1 + kind]
                break
        if waiting[top, BOUND] > limit:
            top -= 1
            continue

        level, volume, per_step = waiting[top, LEVEL], 1.0, 1 / step
        for kind in range(kinds):
            volume *= (boxes[top, HIGH, kind] - boxes[top, LOW, kind]) * per_step + 1
        worth_it = RENEW_ABOVE_POINTS < volume < volumes[level] / RENEW_AFTER_SHRINKING
        if volume == 1 or worth_it or levels[level, MISLED]:
            budget -= 200
            bound = _bound_exactly(planes, boxes[top], level + 1, limit, work)
            settled = levels[level + 2, FIRST_PICK] == levels[level + 1, FIRST_PICK]
            if bound == DROPPED or settled:
                if bound != DROPPED:
                    best[0] = bound
                    for kind in range(kinds):
                        best[1 + kind] = boxes[top, LOW, kind]
                # The quick bound let a point through, so it is too loose for this level.
                levels[level, MISLED] |= volume == 1
                top -= 1
                continue
            level += 1
            volumes[level] = volume
            _pack(planes, level, waiting[top, ROW], work)

        axis, widest = 0, 0.0
        for kind in range(kinds):
            width = spreads[level, kind] * (boxes[top, HIGH, kind] - boxes[top, LOW, kind])
            if width > widest:
                axis, widest = kind, width
        low, high = boxes[top, LOW, axis], boxes[top, HIGH, axis]
        middle = _last_of_lower_half(low, high, step)
        count = levels[level + 1, FIRST_PLANE] - levels[level, FIRST_PLANE]
        row = waiting[top, ROW]
        halves_row = row // 2 * 2 + 2
        lower_rise, upper_rise = _bound_halves(
            packed,
            lows,
            level,
            axis,
            (row, halves_row),
            count,
            (high - middle, middle + step - low),
        )
        floor = levels[level, FLOOR]
        if floor + min(lower_rise, upper_rise) > limit:
            top -= 1
            continue
        # The half nearer to the best point goes on top, to be searched first.
        lower, upper = (top + 1, top) if best[1 + axis] <= middle else (top, top + 1)
        for kind in range(kinds):
            boxes[top + 1, LOW, kind] = boxes[top, LOW, kind]
            boxes[top + 1, HIGH, kind] = boxes[top, HIGH, kind]
        boxes[lower, HIGH, axis], boxes[upper, LOW, axis] = middle, middle + step
        waiting[lower, LEVEL] = waiting[upper, LEVEL] = level
        waiting[lower, BOUND], waiting[upper, BOUND] = floor + lower_rise, floor + upper_rise
        waiting[lower, ROW], waiting[upper, ROW] = halves_row, halves_row + 1
        top += 1
    return top + 1


@njit(cache=True, nogil=True)
def _last_of_lower_half(low: int, high: int, step: int) -> int:
    """Only ratios of weights matter, so split near the geometric mean."""
    steps = (high - low) // step
    below_mean = int((math.sqrt(float(low) * high) - low) / step)
    return low + step * min(max(below_mean, steps // 4), steps - 1)


@njit(cache=True, nogil=True)
def _open_everything(planes: Planes, work: Workspace) -> None:
    """Level 0 has every pick and plane, and no quick bound."""
    pick_count, plane_count = len(planes.base_ranks), len(planes.repeats)
    for plane in range(plane_count):
        work.open_planes[plane] = plane
    for pick in range(pick_count):
        work.open_picks[pick, PICK] = pick
        work.open_picks[pick, OPEN_PLANES] = planes.starts[pick + 1] - planes.starts[pick]
        work.open_picks[pick, SETTLED_RANK] = planes.base_ranks[pick]
    work.levels[0, MISLED] = 1
    work.levels[1, FIRST_PLANE], work.levels[1, FIRST_PICK] = plane_count, pick_count


@njit(cache=True, nogil=True)
def _bound_exactly(planes: Planes, box: Ints, level: int, limit: int, work: Workspace) -> int:
    """Fill `level` from the one before. Returns the box's bound, or DROPPED if above `limit`."""
    levels, picks, open_planes, ranges = work.levels, work.open_picks, work.open_planes, work.ranges
    normals, repeats = planes.normals, planes.repeats
    read, first_plane = levels[level - 1, FIRST_PLANE], levels[level, FIRST_PLANE]
    count, next_pick = 0, levels[level, FIRST_PICK]
    bound = floor = settled_cost = levels[level - 1, SETTLED_COST]
    for source in range(levels[level - 1, FIRST_PICK], levels[level, FIRST_PICK]):
        pick, own_low, own_high = picks[source, PICK], 0, 0
        for kind in range(box.shape[1]):
            own_low += planes.pick_counts[pick, kind] * box[LOW, kind]
            own_high += planes.pick_counts[pick, kind] * box[HIGH, kind]
        narrow_tie, wide_tie = int(own_low * TOLERANCE), int(own_high * TOLERANCE)
        best_rank = worst_rank = settled_rank = picks[source, SETTLED_RANK]
        count_before, open_repeats = count, 0
        for entry in range(read, read + picks[source, OPEN_PLANES]):
            # Unsigned indices spare numba's checks for negative ones.
            plane, low, high = np.uint64(open_planes[np.uint64(entry)]), 0, 0
            for kind in range(box.shape[1]):
                ends = normals[plane, kind] * box[LOW, kind], normals[plane, kind] * box[HIGH, kind]
                low, high = low + min(ends), high + max(ends)
            low_sign = np.int64(low > wide_tie) - np.int64(low < -narrow_tie)
            high_sign = np.int64(high > narrow_tie) - np.int64(high < -wide_tie)
            is_open = 1 if low_sign != high_sign else 0
            best_rank += repeats[plane] * low_sign
            worst_rank += repeats[plane] * high_sign
            settled_rank += repeats[plane] * low_sign * (1 - is_open)
            open_repeats += repeats[plane] * is_open
            # Always write, and step on only if open: a branch here would be a coin toss.
            place = np.uint64(count)
            open_planes[np.uint64(first_plane) + place] = plane
            ranges[place, LOW], ranges[place, HIGH], ranges[place, TIE] = low, high, wide_tie
            count += is_open
        read += picks[source, OPEN_PLANES]

        first, last = planes.first_positions[pick], planes.last_positions[pick]
        cost = max(best_rank - last, first - worst_rank, 0)
        bound += cost
        if bound > limit:
            return DROPPED
        if best_rank == worst_rank or (first <= best_rank and worst_rank <= last):
            count, settled_cost, floor = count_before, settled_cost + cost, floor + cost
            continue
        slope = np.int64(best_rank + worst_rank > 2 * last) - np.int64(
            best_rank + worst_rank < 2 * first
        )
        if slope:
            floor += slope * (settled_rank - (last if slope > 0 else first)) - open_repeats
        picks[next_pick, PICK], picks[next_pick, OPEN_PLANES] = pick, count - count_before
        picks[next_pick, SETTLED_RANK], picks[next_pick, SLOPE] = settled_rank, slope
        next_pick += 1
    levels[level, SETTLED_COST], levels[level, FLOOR], levels[level, MISLED] = (
        settled_cost,
        floor,
        0,
    )
    levels[level + 1, FIRST_PLANE], levels[level + 1, FIRST_PICK] = first_plane + count, next_pick
    return int(bound)


@njit(cache=True, nogil=True)
def _pack(planes: Planes, level: int, row: int, work: Workspace) -> None:
    """Scale the newest level's open planes to 16 bits, facing so that positive costs more."""
    packed, lows, picks, ranges = work.packed[level], work.lows[row], work.open_picks, work.ranges
    normals, kinds = planes.normals, planes.normals.shape[1]
    first_plane, place, largest = work.levels[level, FIRST_PLANE], 0, (1 << SHORT_BITS) - 1
    for source in range(work.levels[level, FIRST_PICK], work.levels[level + 1, FIRST_PICK]):
        slope = picks[source, SLOPE]
        for _ in range(picks[source, OPEN_PLANES]):
            plane = work.open_planes[first_plane + place]
            low, high, tie = ranges[place, LOW], ranges[place, HIGH], ranges[place, TIE]
            # The range must fit, and one unit must be more than a tie.
            extent = max(high - low + tie, tie << SHORT_BITS)
            shift = max(math.frexp(float(extent))[1] + 1 - SHORT_BITS, 0)
            lows[place] = ((low if slope >= 0 else -high) >> shift) + 1
            packed[REPEATS, place] = min(planes.repeats[plane], largest) * abs(slope)
            for kind in range(kinds):
                normal = normals[plane, kind] * (1 if slope >= 0 else -1)
                size = min(abs(normal) >> shift, largest)
                packed[NORMALS + kind, place] = size if normal > 0 else -size
            place += 1
    for padding in range(place, place + LANES):
        packed[REPEATS, padding] = 0
    for kind in range(kinds):
        spread = 0
        for entry in range(place):
            spread += abs(packed[NORMALS + kind, entry])
        work.spreads[level, kind] = spread + 1e-9


@njit(cache=True, nogil=True, inline="always")
def _bound_halves(
    packed: Shorts,
    lows: Shorts,
    level: int,
    axis: int,
    rows: tuple[int, int],
    count: int,
    moves: tuple[int, int],
) -> tuple[int, int]:
    """From a box's row of `lows`, fill its halves' two rows. Returns each one's rise over FLOOR.

    `moves` are how far the lower half's HIGH has come down, and the upper half's LOW has gone up.
    """
    # numba widens all arithmetic to 64 bits unless each result is narrowed again.
    short, index = np.int16, np.uint64
    at, normals = index(level), index(NORMALS + axis)
    whole, lower, upper = index(rows[0]), index(rows[1]), index(rows[1] + 1)
    down, up, zero, two = short(moves[0]), short(moves[1]), short(0), short(2)
    padded, lower_rise, upper_rise = (count + LANES - 1) // LANES * LANES, 0, 0
    for start in range(0, padded, BLOCK):
        lower_sum = upper_sum = zero
        for plane in range(index(start), index(min(start + BLOCK, padded))):
            normal, repeats = packed[at, normals, plane], packed[at, REPEATS, plane]
            in_lower = short(lows[whole, plane] - short(min(normal, zero) * down))
            in_upper = short(lows[whole, plane] + short(max(normal, zero) * up))
            lows[lower, plane], lows[upper, plane] = in_lower, in_upper
            lower_sum = short(lower_sum + short(repeats * min(max(in_lower, zero), two)))
            upper_sum = short(upper_sum + short(repeats * min(max(in_upper, zero), two)))
        # A sum that wraps around comes out too low, which is still a bound.
        lower_rise += int(lower_sum) & 0xFFFF
        upper_rise += int(upper_sum) & 0xFFFF
    return lower_rise, upper_rise
