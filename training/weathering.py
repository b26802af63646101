"""What water does to each level after its network, as kernels/refine/weathering.cl does it.

The networks are trained through it, so they learn what the wear will take. Heights are in units of
their own cells. Water takes no gradient: a network learns to shape land, not to steer it.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from windows import middle, trim

STEPS = 4
# The coarse cells that a result lacks on each side: half of one for each step, and one for the means.
MARGIN = STEPS // 2 + 1
LINKS = tuple((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y)
# The constants of the kernels, and of libterrain/ops/refine/rules.c, which explain them.
FIRST_WATER, MOST_WATER = 2.0, 1e5
CREEP, FAINT_BENDS, FLOOR_SLOPE = 0.8, 0.004, 0.25
ROUGHEST_SLOPE, NEW_SLOPE = 1.5, 0.3
DEEPENED = (1.3, 0.9)


@dataclass(frozen=True)
class Land:
    heights: Tensor
    # The cells that drain through each.
    water: Tensor
    # A running mean over the levels.
    broad_slopes: Tensor


def smooth(share: Tensor) -> Tensor:
    share = share.clamp(0, 1)
    return share * share * (3 - 2 * share)


def beside(values: Tensor, x: int, y: int) -> Tensor:
    return values[..., 1 + y:values.shape[-2] - 1 + y, 1 + x:values.shape[-1] - 1 + x]


def drops(heights: Tensor) -> Tensor:
    """To each of LINKS, whose reverse order gives the opposite ones."""
    return trim(heights, 1) - torch.cat([beside(heights, *link) for link in LINKS], 1)


def by_link(values: Tensor, diagonal: float) -> Tensor:
    return torch.cat([part * diagonal if x and y else part for part, (x, y) in zip(values.split(1, 1), LINKS)], 1)


def steepness(falls: Tensor) -> Tensor:
    return by_link(falls.detach().abs(), math.sqrt(0.5)).sum(1, keepdim=True) / 5


def first_land(heights: Tensor) -> Land:
    slopes = F.avg_pool2d(F.avg_pool2d(steepness(drops(heights)), 3, 1), 3, 1)
    return Land(heights, torch.full_like(slopes, FIRST_WATER), slopes)


def enlarged(values: Tensor, side: int) -> Tensor:
    return middle(F.interpolate(values, scale_factor=2, mode="bilinear"), side)


def with_valleys(smoothed: Tensor, valleys: Tensor, broad_slopes: Tensor) -> Tensor:
    """The first level after an erosion, which runs no network."""
    side = smoothed.shape[-1]
    mountain = smooth((enlarged(broad_slopes, side) - 0.12) / 0.18)
    return smoothed.lerp(middle(valleys, side), DEEPENED[0] + (DEEPENED[1] - DEEPENED[0]) * mountain)


def inflow(flows: Tensor) -> Tensor:
    return 1 + torch.cat([beside(flow, -x, -y) for flow, (x, y) in zip(flows.split(1, 1), LINKS)], 1).sum(1, True)


def worn(heights: Tensor, water: Tensor, inherited: Tensor, broad_slopes: Tensor,
         retreat: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A step's heights, the slopes before it, and the water that reaches each cell in the next."""
    falls = drops(heights)
    slope, mountain = steepness(falls), smooth(3 * (broad_slopes - 0.15))
    usual = retreat[:, :1].lerp(retreat[:, 1:], mountain)
    power = usual * (water / inherited).sqrt()
    wear = (power / (1 + power) - (1 - mountain) * usual / (1 + usual)).relu()
    fall = (by_link(torch.maximum(falls, falls.flip(1)).relu().square(), 0.5).sum(1, True) / 4 + 1e-12).sqrt()
    bend = -CREEP * by_link(falls, 0.5).sum(1, True) / 8
    faint = FAINT_BENDS * mountain * slope
    creep = bend.clamp(-faint, faint).lerp(bend, smooth(2 - slope / (FLOOR_SLOPE * broad_slopes + 1e-9)))
    pit = (-falls.amax(1, True)).relu()
    shares = by_link(falls.detach().relu().square(), 0.625)
    flows = shares * (water / (shares.sum(1, True) + 1e-30))
    return trim(heights, 1) + creep + pit - wear * fall, slope, inflow(flows)


def with_means(fine: Tensor, coarse: Tensor) -> Tensor:
    means = F.avg_pool2d(fine, 2)
    lift = middle(coarse, means.shape[-1]) - means
    for _ in range(2):
        tilt = (lift[..., 2:] - lift[..., :-2]) / 8
        lift = torch.stack((lift[..., 1:-1] - tilt, lift[..., 1:-1] + tilt), -1).flatten(-2).mT
    return trim(fine, 2) + lift


def weathered(coarse: Land, fine: Tensor, retreat: Tensor) -> Land:
    """The level below `coarse`. `retreat` has two planes, for hills and for mountains."""
    side = fine.shape[-1] - 2
    water = inherited = 2 * enlarged(coarse.water, side).clamp(1, MOST_WATER)
    broad = enlarged(coarse.broad_slopes, side)
    for step in range(STEPS):
        used, around = water, trim(broad, step)
        fine, slope, water = worn(fine, used, trim(inherited, step), around, retreat)
    return Land(with_means(fine, 2 * coarse.heights), used,
                around.lerp(slope.clamp(max=ROUGHEST_SLOPE), NEW_SLOPE))
