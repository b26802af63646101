"""Measures of generated land that a critic is slow to learn. Heights are over the crop's slope."""

import torch
from torch import Tensor
from torch.nn import functional as F

from windows import trim

# Water is followed for this many cells, inwards from a crop's edge.
FLOOD_STEPS = 64
PATCH = 32
# Ground with less than this share of its crop's slope counts as a floor.
LEVEL = 0.2


def lake_depths(heights: Tensor) -> Tensor:
    """The depth of closed hollows (Planchon and Darboux 2002), differentiable at their outlets.

    Each height carries its index in its low digits, so the flood needs no gradient: afterwards a
    lake's level names the cell that dams it.
    """
    count = heights.shape[-1] * heights.shape[-2]
    index = torch.arange(count, device=heights.device).view(heights.shape[-2:])
    depth = torch.round(heights.detach().double() * -4096) * count + index
    level = depth.clone()
    trim(level, 1).fill_(-torch.inf)
    for _ in range(FLOOD_STEPS):
        level = torch.minimum(depth, F.max_pool2d(level, 3, 1, 1))
    dam = torch.where(level.isfinite(), level, depth).long() % count
    return heights.flatten(2).gather(2, dam.flatten(2)).view_as(heights) - heights


def hollowness(heights: Tensor) -> Tensor:
    """For each crop. Shallow hollows count for more than their depth, as they do on a map."""
    lakes = lake_depths(-F.max_pool2d(-heights, 2))
    sides = torch.minimum(heights[..., :-2], heights[..., 2:])
    rows = torch.minimum(sides, heights[..., 1:-1])
    rim = torch.minimum(sides[..., 1:-1, :], torch.minimum(rows[..., :-2, :], rows[..., 2:, :]))
    depths = (lakes, rim - trim(heights, 1))
    return torch.stack([((depth.relu() + 0.01).sqrt() - 0.1).mean((1, 2, 3))
                        for depth in depths]).sum(0)


def log_spectrum(band: Tensor) -> Tensor:
    """Over all patches, faint or strong, so that a ripple or a favoured direction stands out."""
    side = PATCH if band.shape[-1] > 4 * PATCH else PATCH // 2
    patches = band[:, 0].unfold(1, side, side).unfold(2, side, side)
    patches = patches * (patches.square().mean((3, 4), True) + 3e-6).rsqrt()
    taper = torch.hann_window(side, device=band.device)
    waves = torch.view_as_real(torch.fft.rfft2(patches * taper * taper[:, None], norm="ortho"))
    return torch.log(waves.square().sum(-1).mean((0, 1, 2)) + 1e-4)


def octaves(heights: Tensor) -> list[Tensor]:
    """The finest band of each of three levels, in units of the level's cells."""
    bands = []
    for _ in range(3):
        bands.append(trim(heights, 1) - F.avg_pool2d(heights, 3, 1))
        heights = F.avg_pool2d(heights, 2) / 2
    return bands


def rises(heights: Tensor) -> Tensor:
    """Eastward and southward, at the corners between cells."""
    falling, rising = heights[..., 1:, 1:] - heights[..., :-1, :-1], heights[..., :-1, 1:] - heights[..., 1:, :-1]
    return torch.cat((falling + rising, falling - rising), 1) / 2


def grain(band: Tensor) -> Tensor:
    """For each crop, how far neighbouring slopes share a direction: 1 for combed ground, near 0 for knobs."""
    east, south = rises(band).split(1, 1)
    products = torch.cat((east * east - south * south, 2 * east * south, east * east + south * south), 1)
    means = F.avg_pool2d(F.avg_pool2d(products, 5, 5), 2, 1)
    return ((means[:, :2].square().sum(1) + 1e-6).sqrt() / (means[:, 2] + 1e-2)).mean((1, 2))[:, None]


def band_statistics(bands: list[Tensor]) -> Tensor:
    """The strength, skew, peakedness and grain of each crop's bands."""
    columns = []
    for band in bands:
        variance = band.square().mean((2, 3), keepdim=True) + 3e-6
        unit = band * variance.rsqrt()
        columns += [1.5 * variance.log().flatten(1), torch.asinh((unit ** 3).mean((2, 3))),
                    torch.log(1 + (unit ** 4).mean((2, 3))), 6 * grain(unit)]
    return torch.cat(columns, 1)


def ledges(heights: Tensor) -> Tensor:
    """For each crop, the log of how much its slopes bend down the fall line over along the contours.

    With too little, the ribs on a shaded face cross like a weave.
    """
    fall = rises(F.avg_pool2d(heights.detach(), 4, 1))
    east, south = (fall * (fall.square().sum(1, keepdim=True) + LEVEL ** 2).rsqrt()).split(1, 1)
    inner = trim(heights, 1)
    bend_east, bend_south = inner.diff(2)[..., 1:-1, :], inner.diff(2, -2)[..., 1:-1]
    twist = F.avg_pool2d(inner.diff().diff(dim=-2), 2, 1)
    shared = 2 * east * south * twist
    down = east.square() * bend_east + south.square() * bend_south + shared
    along = south.square() * bend_east + east.square() * bend_south - shared
    return torch.log((down.abs().mean((1, 2, 3)) + 1e-4) / (along.abs().mean((1, 2, 3)) + 1e-4))


def roughness_ranks(band: Tensor) -> Tensor:
    """Each crop's patches from smooth to rough. Real land has both, where a network makes a blend."""
    return torch.log(F.avg_pool2d(band.square(), 5, 3) + 3e-5).flatten(1).sort().values / 2


def floor_error(made: Tensor, real: Tensor) -> Tensor:
    """The error in slope where the real ground is level, since there the least ripple shows."""
    steepest = F.max_pool2d(rises(real).square().sum(1, keepdim=True), 3, 1, 1)
    error = made - real
    steps = error.diff()[..., 1:, :].abs() + error.diff(dim=-2)[..., 1:].abs()
    return (torch.exp(-steepest / LEVEL ** 2) * steps).mean() / 2
