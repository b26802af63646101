"""The network that learns to tell surveyed land from generated land. It is not shipped."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import spectral_norm
from torch.nn.utils.parametrize import register_parametrization

from generator import LEAK
from weights import STYLES
from windows import trim

WIDTHS = (64, 128, 192, 256)
VIEWS = 8


def views(heights: Tensor, slope: Tensor) -> Tensor:
    """What the eye finds in a hillshade, relative to each crop's slope. Lacks 4 cells a side."""
    heights = heights / slope
    near = trim(heights, 3)
    centre = trim(near, 1)
    east, west = near[..., 1:-1, 2:] - centre, centre - near[..., 1:-1, :-2]
    south, north = near[..., 2:, 1:-1] - centre, centre - near[..., :-2, 1:-1]
    across, down = east + west, south + north
    blurred = F.avg_pool2d(heights, 3, 1)
    broad = F.avg_pool2d(blurred, 7, 1)
    flatness = 0.5 * torch.log(across.square() + down.square() + 0.02)
    return torch.cat((0.7 * across, 0.7 * down, 3 * (east - west), 3 * (south - north),
                      6 * (centre - trim(blurred, 3)), 1.5 * (trim(blurred, 3) - broad), flatness,
                      (torch.log(slope) + 1.5).expand_as(centre)), 1)


class Amplified(nn.Module):
    """Spectral norm alone leaves too weak a signal after seven layers."""

    def forward(self, weight: Tensor) -> Tensor:
        return 1.5 * weight


def convolution(inputs: int, outputs: int, side: int, stride: int) -> nn.Module:
    return register_parametrization(spectral_norm(nn.Conv2d(inputs, outputs, side, stride, 1)), "weight", Amplified())


def stage(inputs: int, outputs: int, is_last: bool) -> nn.Sequential:
    layers = [convolution(inputs, outputs, 4, 2), nn.LeakyReLU(LEAK)]
    if not is_last:
        layers += [convolution(outputs, outputs, 3, 1), nn.LeakyReLU(LEAK)]
    return nn.Sequential(*layers)


class Critic(nn.Module):
    """Scores patches at three depths, given their labels (Miyato and Koyama 2018)."""

    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.ModuleList(stage(inputs, outputs, outputs == WIDTHS[-1])
                                    for inputs, outputs in zip((VIEWS, *WIDTHS), WIDTHS))
        self.heads = nn.ModuleList(nn.Linear(len(STYLES) + 1, width) for width in WIDTHS[1:])
        for head in self.heads:
            head.weight.data *= 0.05
            head.bias.data *= 0.3

    def forward(self, seen: Tensor, labels: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Scores, and each stage's mean activations."""
        directions = [head(labels) for head in self.heads]
        # Faint texture shows in a hillshade as much as strong texture does.
        seen = torch.cat((seen[:, :2], 0.6 * torch.asinh(4 * seen[:, 2:5]), seen[:, 5:]), 1)
        states = []
        with torch.autocast("cuda", torch.bfloat16, seen.is_cuda, cache_enabled=False):
            state = seen.contiguous(memory_format=torch.channels_last)
            for layers in self.stages:
                state = layers(state)
                states.append(state.permute(0, 2, 3, 1).flatten(1, 2))
            scores = [(state @ direction[..., None]).float()
                      for state, direction in zip(states[1:], directions)]
        return scores, [state.mean(1, dtype=torch.float32) for state in states]
