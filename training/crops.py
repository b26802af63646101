"""Cuts surveys into training examples, at random scales and angles."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

import generator
import weathering
from surveys import Survey
from weights import STYLES
from windows import middle

FINE_SIDE = 164
# What three levels need to make FINE_SIDE.
COARSE_SIDE = (FINE_SIDE + 28 * (generator.MARGIN + weathering.MARGIN)) // 8
# A survey is also reduced by these factors, beyond its own least. Each is drawn in proportion.
REDUCTIONS = {1.0: 0.8, 1.25: 1.0, 1.6: 0.7, 2.0: 0.5, 2.8: 0.25, 4.0: 0.12}
# Turned crops are interpolated linearly, from a copy that is this many times finer.
OVERSAMPLING = 3
# So that `style` can be left out, this share of the examples is shown without it.
UNLABELLED = 0.55
# The lidar has no sharp crests, so this share is shown as if up to eight times smaller.
SHRUNK = 0.1


@dataclass(frozen=True)
class Batch:
    """How many inputs of each kind a step has, in order. Only `paired` ones have a true answer.

    The others take the place of a crop's input, and their result must pass for that crop's land.
    """

    # From `erode`. Left to itself a network combs their plain faces with rills, so `auto` learns to
    # give them the crests and bowls of glaciated land.
    eroded: int
    # From any other land. A network tells a style from the shape, and so needs these to heed `style`.
    swapped: int
    paired: int
    echoes: int

    @property
    def stand_ins(self) -> int:
        return self.eroded + self.swapped


@dataclass(frozen=True)
class Crops:
    """Heights are in units of their own cells."""

    coarse: Tensor
    fine: Tensor
    # Of `coarse`, in metres.
    cell: Tensor
    style: Tensor

    @cached_property
    def glaciated(self) -> Tensor:
        """The indexes of those with that style, or of all if none has it."""
        share = self.style[:, STYLES.index("glaciated")]
        return (share == share.max()).nonzero().flatten()

    def draw(self, parts: Batch) -> "Crops":
        """A batch, with its relief and stated cell size varied to cover land between surveys."""
        device, total = self.fine.device, len(self.fine)
        # The crops are in order of cell size. Echoes stand for small cells, and stand-ins for large.
        icy = len(self.glaciated)
        chosen = torch.cat((self.glaciated[torch.randint(icy // 4, icy, (parts.eroded,), device=device)],
                            torch.randint(total // 4, total, (parts.swapped,), device=device),
                            torch.randint(total, (parts.paired,), device=device),
                            torch.randint((total + 3) // 4, (parts.echoes,), device=device)))
        relief, size, shrunk, labelled = torch.rand(4, len(chosen), device=device)
        shrunk[:parts.stand_ins] = 1
        labelled[:parts.stand_ins] = 1
        size = torch.exp2(1.25 * size - 0.65 - 3 * (1 - shrunk / SHRUNK).relu())
        relief = torch.exp(0.6 * relief - 0.25)[:, None, None, None]
        return Crops(self.coarse[chosen] * relief, self.fine[chosen] * relief,
                     self.cell[chosen] * size,
                     self.style[chosen] * (labelled > UNLABELLED)[:, None])


def rms_slope(heights: Tensor) -> Tensor:
    return (heights.diff().square() + heights.mT.diff().square()).mean((2, 3), True).sqrt() + 1e-4


def inner_slope(heights: Tensor) -> Tensor:
    """Of the part of an input that becomes the result, at COARSE_SIDE."""
    return rms_slope(middle(F.avg_pool2d(heights, heights.shape[-1] // COARSE_SIDE), FINE_SIDE // 8 + 2))


def stand_ins(pool: Tensor, replaced: Tensor) -> Tensor:
    """Random members of `pool`, each scaled to the slope of the input that it replaces."""
    heights = pool[torch.randint(len(pool), (len(replaced),), device=pool.device)]
    return heights * inner_slope(replaced) / inner_slope(heights)


def eroded_inputs(worlds: Tensor) -> Tensor:
    """The corners of each square world in eight orientations, without the flattest quarter.

    They have the first level's samples, in units of the coarse cells.
    """
    parts = torch.cat([turned.rot90(turns, (1, 2))[:, None, :2 * COARSE_SIDE, :2 * COARSE_SIDE]
                       for turned in (worlds, worlds.mT) for turns in range(4)])
    parts = parts - parts.mean((2, 3), True)
    share = (inner_slope(parts) / rms_slope(F.avg_pool2d(parts, 2))).flatten()
    return parts[share >= share.quantile(0.25)]


class Echoes:
    """The last step's results, as inputs that stand for levels many doublings deep.

    Without them a network never meets its own small faults, and enlarges them into hatching.
    """

    def __init__(self, first: Crops) -> None:
        self.heights, self.cell = first.coarse.clone(), first.cell.clone()

    def keep(self, made: Tensor, cell: Tensor) -> None:
        self.heights.copy_(middle(made.detach(), COARSE_SIDE))
        self.cell.copy_(cell)

    def like(self, coarse: Tensor, cell: Tensor) -> Tensor:
        """For each real input, an echo of about its cell size, scaled to its slope."""
        wanted, own = inner_slope(coarse).flatten(), inner_slope(self.heights).flatten()
        gap = (wanted[:, None] / own).log().abs() + 0.5 * (cell[:, None] / self.cell).log().abs()
        nearest = (gap + torch.rand_like(gap)).argmin(1)
        heights = self.heights[nearest] * (wanted / own[nearest])[:, None, None, None]
        return heights - heights.mean((2, 3), True)


def resized(values: Tensor, rows: int, columns: int) -> Tensor:
    # With `antialias` the cubic is Catmull-Rom's, which leaves no ripple on an even slope.
    return F.interpolate(values, (rows, columns), mode="bicubic", antialias=True)


def turned_grids(count: int, rows: int, columns: int, device: torch.device) -> Tensor:
    """Positions for grid_sample: squares that are turned, mirrored and placed at random."""
    x, y, angle, mirror = torch.rand(4, count, 1, 1, device=device)
    steps = torch.arange(8 * COARSE_SIDE, device=device) - (8 * COARSE_SIDE - 1) / 2
    across, down = steps * torch.where(mirror < 0.5, -1, 1), steps[:, None]
    cos, sin = torch.cos(math.tau * angle), torch.sin(math.tau * angle)
    return torch.stack(((2 * x - 1) * (1 - FINE_SIDE / columns)
                        + (cos * across - sin * down) * 2 / columns,
                        (2 * y - 1) * (1 - FINE_SIDE / rows)
                        + (sin * across + cos * down) * 2 / rows), -1)


def sampled(image: Tensor, grids: Tensor, outside: str) -> Tensor:
    side = grids.shape[1]
    values = F.grid_sample(image, grids.reshape(1, -1, side, 2), padding_mode=outside,
                           align_corners=False)
    return values.view(-1, 1, side, side)


def oversampled(heights: Tensor, rows: int, columns: int, factor: float) -> Tensor:
    """Means over cells `factor` times larger than those of `heights`, as `refine` takes them."""
    heights = resized(heights, OVERSAMPLING * rows, OVERSAMPLING * columns)
    return heights.lerp(F.avg_pool2d(heights, OVERSAMPLING, 1, 1, count_include_pad=False),
                        1 - factor ** -2)


def cut(survey: Survey, factor: float, count: int, device: torch.device) -> list[Crops]:
    """Up to `count` crops, reduced by that factor. Steep and whole ones are preferred."""
    cell = math.sqrt(math.prod(survey.cell)) * survey.reduce * factor
    rows = round(survey.heights.shape[0] * survey.cell[1] / cell)
    columns = round(survey.heights.shape[1] * survey.cell[0] / cell)
    if min(rows, columns) < FINE_SIDE:
        return []
    heights = torch.from_numpy(survey.heights).to(device)[None, None]
    if survey.reduce > 1:
        heights = resized(heights, round(rows * factor), round(columns * factor))
    heights = oversampled((heights - heights.mean()) / cell, rows, columns, factor)
    ground = torch.from_numpy(survey.is_ground).to(device)[None, None].float()
    style = torch.tensor([float(i == survey.style) for i in range(len(STYLES))], device=device)
    parts: list[Crops] = []
    inner = slice(4 * COARSE_SIDE - FINE_SIDE // 2, 4 * COARSE_SIDE + FINE_SIDE // 2, 2)
    for _ in range(12):
        if count <= 0:
            break
        grids = turned_grids(min(2 * count + 4, 1024), rows, columns, device)
        grids = grids[sampled(ground, grids[:, inner, inner], "zeros").mean((1, 2, 3)) > 0.975]
        if not len(grids):
            continue
        wide = sampled(heights, grids, "reflection")
        wide = wide - middle(wide, FINE_SIDE).mean((2, 3), keepdim=True)
        slope = middle(wide, FINE_SIDE).diff().abs().mean((1, 2, 3))
        wide = wide[torch.rand_like(slope) < (slope - 0.004) / 0.1][:count]
        count -= len(wide)
        if len(wide):
            parts.append(Crops(F.avg_pool2d(wide, 8) / 8, middle(wide, FINE_SIDE).clone(),
                               torch.full((len(wide),), 8 * cell, device=device),
                               style.expand(len(wide), -1)))
    return parts


def cut_all(surveys: list[Survey], count: int, device: torch.device) -> Crops:
    shares = np.array([survey.weight * survey.is_ground.sum() for survey in surveys])
    shares = shares * count / shares.sum() / sum(REDUCTIONS.values())
    parts = [part
             for survey, share in zip(surveys, shares)
             for factor, often in REDUCTIONS.items()
             for part in cut(survey, factor, math.ceil(share * often), device)]
    if not parts:
        raise ValueError(f"found no sloping land of {FINE_SIDE} cells a side without voids")
    parts.sort(key=lambda part: part.cell[0].item())
    return Crops(*(torch.cat([getattr(part, name) for part in parts])
                   for name in ("coarse", "fine", "cell", "style")))
