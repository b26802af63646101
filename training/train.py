#!/usr/bin/env python3
"""Trains the weights of `refine`, or tunes them to a DEM of your own. See docs/refine.md."""

import argparse
import copy
import math
import time
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import parametrize

from critic import Critic, views
from crops import Batch, Crops, Echoes, cut_all, eroded_inputs, rms_slope, stand_ins
from eroded import eroded_worlds
from generator import Generator, scale_label
from losses import band_statistics, floor_error, hollowness, ledges, log_spectrum, octaves, roughness_ranks
from surveys import read_listed, read_survey
from weights import BUILT_IN, FINEST_CELL, read_weights, write_weights

LOSSES = {"error": 0.25, "floors": 5.0, "patches": 0.4, "bands": 0.9, "spectrum": 0.6, "ledges": 0.5,
          "fooling": 0.3, "activations": 0.5, "hollows": 3.0}
# A new generator first learns from its error alone, and any other waits for its new critic.
OPENING = 0.02
WARM_UP_STEPS = 100


class Trainer:
    def __init__(self, crops: Crops, eroded: Tensor, batch: int) -> None:
        device = crops.fine.device
        self.crops, self.eroded = crops, eroded
        surveyed = crops.coarse[torch.randint(len(crops.coarse), (len(eroded),))]
        self.any_land = torch.cat((F.avg_pool2d(eroded, 2), surveyed))
        sixth = (batch + 1) // 6
        self.parts = Batch(sixth, sixth, batch - 3 * sixth, sixth)
        self.echoes = Echoes(crops.draw(self.parts))
        self.generator = Generator().to(device, memory_format=torch.channels_last)
        self.critic = Critic().to(device, memory_format=torch.channels_last)
        self.average = copy.deepcopy(self.generator).requires_grad_(False)
        # What changes between steps is held in tensors, so that one CUDA graph can replay them all.
        self.rates = [torch.zeros((), device=device) for _ in range(2)]
        self.blend = torch.zeros((), device=device)
        self.weights = torch.zeros(len(LOSSES), device=device)
        self.report = torch.zeros(len(LOSSES) + 1, device=device)
        self.optimisers = [
            torch.optim.Adam(net.parameters(), rate, (0.5, 0.99), fused=True,
                             capturable=device.type == "cuda")
            for net, rate in zip((self.generator, self.critic), self.rates)]

    def inputs(self, real: Crops) -> tuple[Tensor, Tensor]:
        """The batch's coarse heights, and the first level of those that were eroded."""
        parts = self.parts
        eroded, swapped, paired, echoed = real.coarse.split(astuple(parts))
        valleys = stand_ins(self.eroded, eroded)
        return torch.cat((F.avg_pool2d(valleys, 2), stand_ins(self.any_land, swapped), paired,
                          self.echoes.like(echoed, real.cell[-parts.echoes:]))), valleys

    def judged(self, made: Tensor, real: Crops, slope: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """The critic's scores and means, each of made land and then of real.

        It also sees the level before the last, whose forms the finest texture would hide from it.
        """
        heights = torch.cat((made, real.fine))
        scores, means = [], []
        with parametrize.cached():
            for factor in 1, 2:
                labels = torch.cat((real.style, scale_label(real.cell * factor / 4)[:, None]), 1)
                seen = views(F.avg_pool2d(heights, factor) / factor, slope.repeat(2, 1, 1, 1))
                own_scores, own_means = self.critic(seen, labels.repeat(2, 1))
                scores += [values.unflatten(0, (2, -1)) for values in own_scores]
                means += [values.unflatten(0, (2, -1)) for values in own_means]
        return scores, means

    def losses(self) -> tuple[Tensor, Tensor]:
        """The generator's, in the order of LOSSES, and the critic's."""
        real = self.crops.draw(self.parts)
        asked = real.style.clone()
        asked[:self.parts.eroded] = 0
        made = self.generator(*self.inputs(real), real.cell, asked, len(real.cell) // 4)
        self.echoes.keep(made, real.cell / 8)
        slope = rms_slope(real.fine)
        scores, means = self.judged(made, real, slope)
        hollows = hollowness(torch.cat((made / slope, real.fine / slope))).view(2, -1)
        paired = slice(self.parts.stand_ins, -self.parts.echoes)
        own = (
            *comparisons(made / slope, real.fine / slope, paired),
            -mean_of([ours.mean() for ours, _ in scores]),
            mean_of([(ours - theirs.detach())[paired].abs().mean() / theirs.detach().abs().mean()
                     for ours, theirs in means]),
            (hollows[0] - 0.3 * hollows[1].detach()).relu().mean(),
        )
        hinge = mean_of([(1 + ours).relu().mean() + (1 - theirs).relu().mean() for ours, theirs in scores])
        return torch.stack(own), hinge

    def step(self) -> None:
        own, hinge = self.losses()
        for net, loss in (self.critic, hinge), (self.generator, (own * self.weights).sum()):
            net.zero_grad()
            loss.backward(inputs=list(net.parameters()), retain_graph=net is self.critic)
            nn.utils.clip_grad_norm_(net.parameters(), 5.0)
        for optimiser in self.optimisers:
            optimiser.step()
        with torch.no_grad():
            for mean, latest in zip(self.average.parameters(), self.generator.parameters()):
                mean.lerp_(latest, self.blend)
            self.report.lerp_(torch.cat((own, hinge[None])), 0.02)

    def schedule(self, step: int, steps: int, since_start: int, is_tuning: bool, is_new: bool) -> None:
        is_opening = step < OPENING * steps
        rate = min(1, (since_start + 1) / WARM_UP_STEPS) * min(1, 0.05 + 2 * (1 - step / steps))
        self.rates[0].fill_(rate * (is_new or not is_opening) * (1e-4 if is_tuning else 3e-4))
        self.rates[1].fill_(rate * 4e-4)
        self.blend.fill_(max(1e-3, 8 / (step + 8)))
        self.weights.copy_(torch.tensor([weight * (name == "error" or not is_opening)
                                         for name, weight in LOSSES.items()]))

    def nets(self) -> nn.ModuleList:
        return nn.ModuleList((self.generator, self.average, self.critic))


def comparisons(made: Tensor, real: Tensor, paired: slice) -> tuple[Tensor, ...]:
    """The first six of LOSSES. A stand-in is held only to the bands of the crop that it replaces."""
    ours, theirs = octaves(made), octaves(real)
    return (F.l1_loss(made[paired], real[paired]), floor_error(made[paired], real[paired]),
            F.l1_loss(roughness_ranks(ours[0][paired]), roughness_ranks(theirs[0][paired])),
            F.l1_loss(band_statistics(ours)[:paired.stop], band_statistics(theirs)[:paired.stop]),
            mean_of([F.l1_loss(log_spectrum(band), log_spectrum(true)) for band, true in zip(ours, theirs)]),
            F.l1_loss(ledges(made[:paired.stop]), ledges(real[:paired.stop])))


def mean_of(values: list[Tensor]) -> Tensor:
    return torch.stack(values).mean()


def captured(step: Callable[[], None]) -> Callable[[], None]:
    """A step is some thousand small kernels, which a GPU replays much faster than Python asks."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+",
                        help="GeoTIFFs to tune to, or the folder of surveys.json to start anew")
    parser.add_argument("--output", type=Path, required=True, help="the weights file to write")
    parser.add_argument("--start", type=Path, help="a weights file to go on from")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--batch", type=int, default=12, choices=range(5, 257), metavar="5..256")
    parser.add_argument("--crops", type=int, default=4000, help="125 KB of memory each")
    parser.add_argument("--checkpoint", type=Path, help="saved at the end; resumed if it exists")
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop early after these")
    return parser.parse_args()


def train(options: argparse.Namespace) -> None:
    started = time.monotonic()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    is_tuning = not options.data[0].is_dir()
    surveys = ([read_survey(path) for path in options.data] if is_tuning
               else read_listed(options.data[0]))
    crops = cut_all(surveys, options.crops, device)
    trainer = Trainer(crops, eroded_inputs(torch.from_numpy(eroded_worlds()).to(device)), options.batch)
    first = 0
    if options.checkpoint and options.checkpoint.exists():
        saved = torch.load(options.checkpoint, device)
        trainer.nets().load_state_dict(saved["nets"])
        first = saved["step"]
    elif is_tuning or options.start:
        for net in (trainer.generator, trainer.average):
            net.restore(torch.from_numpy(read_weights(options.start or BUILT_IN)))
    advance = captured(trainer.step) if device.type == "cuda" else trainer.step
    print(len(trainer.crops.fine), "crops\nstep seconds", *LOSSES, "critic", flush=True)
    step = first
    while step < options.steps and time.monotonic() - started < 60 * options.minutes:
        if (step - first) % 10 == 0:
            trainer.schedule(step, options.steps, step - first, is_tuning, not is_tuning and not options.start)
        advance()
        step += 1
        if step % max(options.steps // 50, 1) == 0:
            print(step, round(time.monotonic() - started),
                  *(f"{value:.3f}" for value in trainer.report.tolist()), flush=True)
    finest = min(trainer.crops.cell.min().item() / 4, FINEST_CELL) if is_tuning else FINEST_CELL
    final = trainer.average if is_tuning else trainer.average.calibrated()
    write_weights(options.output, final.flattened().numpy(), finest)
    if options.checkpoint:
        nets = {name: values.half() for name, values in trainer.nets().state_dict().items()}
        torch.save({"nets": nets, "step": step}, options.checkpoint)
    print(f"wrote {options.output} after {step} steps")


if __name__ == "__main__":
    try:
        train(parse_arguments())
    except (OSError, ValueError) as problem:
        raise SystemExit(f"train.py: {problem}") from None
