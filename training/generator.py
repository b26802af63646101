"""The networks that `refine` runs. Each doubles the resolution of heights and keeps their means.

Heights are in units of their own cell size, so a difference of neighbours is a slope. No
convolution is padded: a result lacks MARGIN coarse cells on each side, and so does not depend on
where its window ends.
"""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from weathering import first_land, weathered, with_valleys
from weights import SHAPES, STYLES
from windows import trim

MARGIN = 10
LEAK = 0.2
NOISES = 4
FEATURES = 7 + NOISES + len(STYLES) + 1
# Slopes are measured against the local slope, or against this where the ground is flatter.
LEAST_SLOPE = 1e-3
# The wear after each network, on hills and on mountains, as in libterrain/ops/refine/rules.c.
RETREATS = ((0.1, 0.18), (0.1, 0.14), (0.03, 0.04))
# On held-out mountains, `auto` as trained cuts too many rills. Styles take after their input a
# little too much.
AUTO_AS_GLACIATED = 0.6
STYLE_EMPHASIS = 1.15


def split_columns(means: Tensor) -> Tensor:
    """Halves each cell and keeps its mean (Donoho 1994, average interpolation of order 5)."""
    tilt = (22 * (means[..., 3:-1] - means[..., 1:-3])
            - 3 * (means[..., 4:] - means[..., :-4])) / 128
    centre = means[..., 2:-2]
    return torch.stack((centre - tilt, centre + tilt), -1).flatten(-2)


def split(means: Tensor) -> Tensor:
    """The result lacks two coarse cells on each side."""
    return split_columns(split_columns(means).transpose(-1, -2)).transpose(-1, -2)


def shape_features(heights: Tensor) -> tuple[Tensor, Tensor]:
    """Seven planes that describe the ground, and its RMS slope. Both lack two cells a side."""
    centre = trim(heights, 1)
    east, west = heights[..., 1:-1, 2:] - centre, centre - heights[..., 1:-1, :-2]
    south, north = heights[..., 2:, 1:-1] - centre, centre - heights[..., :-2, 1:-1]
    twist = ((heights[..., 2:, 2:] - heights[..., 2:, :-2])
             - (heights[..., :-2, 2:] - heights[..., :-2, :-2]))
    squares = torch.cat((east, west, south, north), 1).square().sum(1, keepdim=True)
    slope = (F.avg_pool2d(squares.detach(), 3, 1) / 2).sqrt()
    bends = torch.cat((0.5 * (east + west), 0.5 * (south + north), 2 * (east - west),
                       2 * (south - north), twist), 1)
    steepness = [4 * slope / (slope + half) - 2 for half in (0.05, 0.5)]
    return torch.cat((trim(bends, 1) / (slope + LEAST_SLOPE), *steepness), 1), slope


def scale_label(cell: Tensor) -> Tensor:
    """How a network is told the size in metres of the cells that it splits."""
    return (torch.log2(cell.clamp(8, 2048)) - 7) / 2


def without_ripple(details: Tensor) -> Tensor:
    """A detail that is the same in neighbouring cells would show as stripes or checks."""
    rows = details[..., :-2, :] + 2 * details[..., 1:-1, :] + details[..., 2:, :]
    return trim(details, 1) - (rows[..., :-2] + 2 * rows[..., 1:-1] + rows[..., 2:]) / 16


def quarters(details: Tensor) -> Tensor:
    """Three Haar coefficients of each cell, as its four quarters."""
    across, down, twist = details.unbind(1)
    return F.pixel_shuffle(torch.stack((twist - across - down, across - down - twist,
                                        down - across - twist, across + down + twist), 1), 2)


class Doubler(nn.Module):
    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(FEATURES, channels, 3)
        self.layers = nn.ModuleList(nn.Conv2d(channels, channels, 3) for _ in range(2 * blocks))
        self.head = nn.Conv2d(channels, 3, 1, bias=False)
        for index, layer in enumerate((self.stem, *self.layers)):
            nn.init.kaiming_normal_(layer.weight, LEAK)
            layer.weight.data *= 1.0 if index % 2 else 0.5
        self.head.weight.data *= 0.2

    def details(self, features: Tensor) -> Tensor:
        with torch.autocast("cuda", torch.bfloat16, features.is_cuda, cache_enabled=False):
            state = self.stem(features.contiguous(memory_format=torch.channels_last))
            state = F.leaky_relu(state, LEAK)
            for first, second in zip(self.layers[::2], self.layers[1::2]):
                change = second(F.leaky_relu(first(state), LEAK))
                state = F.leaky_relu(change + F.pad(state, (-2, -2, -2, -2)), LEAK)
            return self.head(state).float().contiguous()

    def forward(self, heights: Tensor, cell: Tensor, style: Tensor) -> Tensor:
        """`cell` is in metres, and `style` has a share for each of STYLES, or zeros."""
        shape, slope = shape_features(heights)
        size = shape.shape[-2:]
        noise = (torch.rand(len(shape), NOISES, *size, device=shape.device) - 0.5) * 4
        labels = torch.cat((style, scale_label(cell)[:, None]), 1)[..., None, None]
        features = torch.cat((shape, noise, labels.expand(-1, -1, *size)), 1)
        details = without_ripple(self.details(features)) * trim(slope, MARGIN - 2) / 4
        return 2 * (split(trim(heights, MARGIN - 2)) + quarters(details))


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second, self.later = (Doubler(*shape) for shape in SHAPES)
        self.retreats: Tensor
        self.register_buffer("retreats", torch.tensor(RETREATS)[..., None, None], persistent=False)

    def forward(self, heights: Tensor, valleys: Tensor, cell: Tensor, style: Tensor, deep: int) -> Tensor:
        """Three levels.

        The first of the batch follow an erosion, whose `valleys` are their first level. The last `deep`
        go through `later` alone, which so learns to follow itself.
        """
        land = first_land(heights)
        for level, net in enumerate((self.first, self.second, self.later)):
            eroded = len(valleys) if level == 0 else 0
            wide = len(heights) - (deep if net is not self.later else 0)
            parts = [each(land.heights[part], cell[part] / 2 ** level, style[part])
                     for each, part in ((net, slice(eroded, wide)), (self.later, slice(wide, None)))
                     if len(cell[part])]
            if eroded:
                smoothed = 2 * split(trim(heights[:eroded], MARGIN - 2))
                parts.insert(0, with_valleys(smoothed, 2 * valleys, land.broad_slopes[:eroded]))
            retreat = torch.cat((self.retreats[level].expand(wide, -1, -1, -1),
                                 self.retreats[-1].expand(len(heights) - wide, -1, -1, -1)))
            land = weathered(land, torch.cat(parts), retreat)
        return land.heights

    def calibrated(self) -> "Generator":
        """A copy in which `auto` leans towards `glaciated`. The other styles stand further apart."""
        result = copy.deepcopy(self).requires_grad_(False)
        for net in result.first, result.second, result.later:
            styles = net.stem.weight[:, -1 - len(STYLES):-1]
            lean = AUTO_AS_GLACIATED * styles[:, STYLES.index("glaciated")]
            net.stem.bias += lean.sum((1, 2))
            styles *= STYLE_EMPHASIS
            styles -= lean[:, None]
        return result

    def flattened(self) -> Tensor:
        return torch.cat([values.detach().flatten() for values in self.parameters()]).cpu()

    def restore(self, values: Tensor) -> None:
        parts = values.split([own.numel() for own in self.parameters()])
        for own, part in zip(self.parameters(), parts):
            own.data.copy_(part.view(own.shape))
