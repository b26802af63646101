"""`refine` on a raster in NumPy and doubles, from the weights file and docs/inside-refine.md."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from support.terrain import SOURCE

BUILT_IN = SOURCE / "libterrain/ops/refine/built-in.weights"
CHANNELS, FINEST = (96, 64, 32), (32, 16, 8)
REACH, WEAR_STEPS = 10, 4
# By level: gain and retreat, each on hills and on mountains; bumps; ledges.
TRIMS = (((0.96, 1.02), (0.18, 0.29), 0, 0), ((1, 1.16), (0.1, 0.21), 0, 0.12),
         ((1, 1.12), (0.03, 0.18), 0.018, 0.2), ((1, 0.95), (0.03, 0.1), 0.015, 0.18))
AS_TRAINED = [((1, 1), retreat, 0, 0) for retreat in ((0.1, 0.18), (0.1, 0.14), (0.03, 0.04), (0.03, 0.04))]
LINKS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
BLOCK = np.dtype([("scale", "<f2"), ("codes", "i1", 16)])
MASK = 0xffffffff


def networks(path=BUILT_IN):
    """For each, seven pairs of weights and biases, and the last layer's weights."""
    blocks = np.frombuffer(path.read_bytes()[20:-4], BLOCK)
    values = (blocks["scale"][:, None].astype(float) * blocks["codes"]).ravel()

    def take(*shape):
        nonlocal values
        part, values = np.split(values, [np.prod(shape)])
        return part.reshape(shape)

    found = [([(take(width, inputs, 3, 3), take(width)) for inputs in [16] + 6 * [width]], take(3, width))
             for width in CHANNELS]
    assert not values.size
    return found


def mixed(bits, shift, first, second):
    bits = (bits ^ bits >> 16) * first & MASK
    bits = (bits ^ bits >> shift) * second & MASK
    return bits ^ bits >> 16


def node_seed(graph_seed=0, own=0):
    def combined(outer, inner):
        scrambled = mixed(inner + 0x7f4a7c15 & MASK, 13, 0x85ebca6b, 0xc2b2ae35)
        return mixed(outer * 0x9e3779b1 + scrambled & MASK, 13, 0x85ebca6b, 0xc2b2ae35)
    return combined(combined(0, graph_seed), own)


def scrambled(bits):
    return mixed(bits & MASK, 15, 0x7feb352d, 0x846ca68b)


def hashed(seed, first, shape):
    rows, columns = np.indices(shape) + first
    return scrambled(scrambled(columns * 0x8da6b343 + seed) + rows * 0xd8163841)


def noise(seed, first, shape):
    return [((hashed(seed, first, shape) >> 8 * byte & 255) - 127.5) / 64 for byte in range(4)]


def gradient_noise(seed, first, shape, wavelength):
    rows, columns = np.indices(shape) + first
    cos, sin, seed = int(0.891 * 4096 / wavelength), int(0.454 * 4096 / wavelength), seed & MASK
    x, u = np.divmod(columns * cos + rows * sin + seed & MASK, 4096)
    y, v = np.divmod(rows * cos - columns * sin + (seed >> 12) & MASK, 4096)
    total = 0
    for right, down in (0, 0), (0, 1), (1, 0), (1, 1):
        bits = scrambled((x + right) * 0x8da6b343 + (y + down) * 0xd8163841 + seed)
        east, south = u / 4096 - right, v / 4096 - down
        slope = (((bits >> 16) ^ 0x8000) - 0x8000) * east + ((bits & 0xffff) - 0x8000) * south
        total = total + slope / 0x8000 * smooth(1 - abs(east)) * smooth(1 - abs(south))
    return 1.7 * total


def smooth(share):
    share = np.clip(share, 0, 1)
    return share ** 2 * (3 - 2 * share)


def mix(first, second, share):
    return first + (second - first) * share


def middle(values, like):
    return inner(values, (len(values) - len(like)) // 2)


def inner(values, margin):
    return values[..., margin:-margin or None, margin:-margin or None]


def correlated(values, kernel):
    return np.einsum("...ij,ij", sliding_window_view(values, np.shape(kernel), (-2, -1)), kernel)


def layer(planes, weights, biases, skip=0):
    sums = np.tensordot(weights, sliding_window_view(planes, (3, 3), (1, 2)), ((1, 2, 3), (0, 3, 4)))
    sums += biases[:, None, None] + skip
    return np.maximum(sums, 0.2 * sums)


def shape_planes(heights):
    east = np.array([[0, 0, 0], [0, -1, 1], [0, 0, 0]])
    west = np.array([[0, 0, 0], [-1, 1, 0], [0, 0, 0]])
    squares = sum(correlated(heights, side) ** 2 for side in (east, west, east.T, west.T))
    slope = np.sqrt(correlated(squares, np.ones((3, 3))) / 18)
    twist = np.outer((-1, 0, 1), (-1, 0, 1))
    kernels = (east + west) / 2, (east + west).T / 2, 2 * (east - west), 2 * (east - west).T, twist
    bends = [inner(correlated(heights, kernel), 1) / (slope + 1e-3) for kernel in kernels]
    return [*bends, 4 * slope / (slope + 0.05) - 2, 4 * slope / (slope + 0.5) - 2], slope


def quartered(values, weights):
    """`weights` give the eastern or southern half of a cell, and in reverse the other."""
    halves = weights[::-1], weights
    parts = np.array([[correlated(values, np.outer(y, x)) for x in halves] for y in halves])
    return parts.transpose(2, 0, 3, 1).reshape(2 * parts.shape[2], -1)


def haar(across, down, twist):
    return (np.kron(across, [[-1, 1], [-1, 1]]) + np.kron(down, [[-1, -1], [1, 1]])
            + np.kron(twist, [[1, -1], [-1, 1]]))


def beside(values, x, y):
    return inner(np.roll(values, (-y, -x), (0, 1)), 1)


def steepness(heights):
    return sum(abs(beside(heights, *link) - inner(heights, 1)) / np.hypot(*link) for link in LINKS) / 5


def outflows(heights):
    """The share of each cell's water that takes each link."""
    weights = np.array([np.maximum(inner(heights, 1) - beside(heights, x, y), 0) ** 2 * (0.625 if x and y else 1)
                        for x, y in LINKS])
    return weights / (weights.sum(0) + 1e-30)


def mountain_share(slope):
    return smooth(3 * (slope - 0.15))


def bareness(slope):
    return smooth(2 * (slope - 0.7))


@dataclass
class Level:
    number: int
    # Of the cells that it splits.
    cell: float
    seed: int
    is_built_in: bool

    def __post_init__(self):
        trims = TRIMS if self.is_built_in else AS_TRAINED
        self.gain, self.retreat, self.bumps, self.ledges = trims[min(self.number, 4) - 1]
        self.share = min(self.cell / 8, 1)
        self.early_share = min(self.cell / 32, 1) if self.is_built_in else self.share


def details_of(heights, broad, first, level, network, styles):
    """In metres. `first` is the index of the first row and column. They lack REACH cells a side."""
    layers, head = network
    planes, slope = shape_planes(heights / level.cell)
    planes += noise(level.seed, first + 2, slope.shape)
    scale = (np.log2(np.clip(level.cell, FINEST[min(level.number, 3) - 1], 2048)) - 7) / 2
    styled = np.clip(np.log2(level.cell / 12) / 2, 0, 1)
    planes += [np.full(slope.shape, label) for label in (*styled * np.array(styles), scale)]
    planes[-2] += level.is_built_in * styled * (1 - sum(styles)) * smooth((0.12 - slope) / 0.08)

    state = layer(np.array(planes), *layers[0])
    for block in zip(layers[1::2], layers[2::2]):
        state = layer(layer(state, *block[0]), *block[1], inner(state, 2))
    details = np.tensordot(head, state, 1)
    details = inner(details, 1) - correlated(details, np.outer((1, 2, 1), (1, 2, 1)) / 16)

    broad = middle(broad, details[0])
    share = mix(mix(level.early_share, level.share, smooth(5 * (broad - 0.05))), level.share ** 0.5, bareness(broad))
    gain = share * mix(*level.gain, mountain_share(broad))
    return haar(*details * gain * np.minimum(inner(slope, REACH - 2), 2) * level.cell / 4)


def worn(heights, gathered, broad, level):
    """A step's new heights, and the slopes before it. `gathered` is the water over the last level's."""
    own, rise = inner(heights, 1), steepness(heights)
    fine, slope, mountain = 1 - level.early_share, rise / (level.cell / 2), mountain_share(broad)
    drops = [np.maximum(own - np.minimum(beside(heights, x, y), beside(heights, -x, -y)), 0) / np.hypot(x, y)
             for x, y in LINKS]
    usual = mix(mix(*level.retreat, mountain), 0.25, fine)
    power = usual * np.sqrt(gathered)
    wear = np.maximum(power / (1 + power) - mix(1, 0.5 * fine, mountain) * usual / (1 + usual), 0)
    bend = 0.8 * (correlated(heights, np.outer((1, 2, 1), (1, 2, 1)) / 16) - own)
    faint = 0.004 * level.early_share * mountain * rise
    creep = mix(np.clip(bend, -faint, faint), bend, smooth(2 - slope / (0.25 * broad + 1e-9)))
    pit = np.maximum(np.min([beside(heights, *link) for link in LINKS], 0) - own, 0)
    return own + creep + pit - wear * np.sqrt(np.square(drops).sum(0) / 4), slope


def roughness(heights, slope, broad, first, level):
    fine, cell, seed, bare = 1 - level.share, level.cell / 2, level.seed ^ MASK, bareness(broad)
    depth = heights / (cell * mix(0.7, 1.6, fine)) + gradient_noise(seed + 1, first, heights.shape, 9)
    throws = [scrambled(scrambled((np.floor(depth) + above).astype("f4").view("u4").astype(int)) + seed) >> 8
              for above in (0, 1)]
    outcrop = (smooth(2 * (np.minimum(slope, 1.5 * broad) - 0.15))
               * np.maximum(1 + gradient_noise(seed + 2, first, heights.shape, 13), 0))
    ledges = mix(level.ledges, 0.14 * bare, fine) * slope * outcrop * (mix(*throws, depth % 1) / 2 ** 23 - 1)
    across, down, twist = noise(seed + 3, first // 2, np.array(heights.shape) // 2)[:3]
    bumps = mix(level.bumps, mix(0.008, 0.033, bare), fine) * (slope + 0.15 * fine) * haar(across, down, 0.45 * twist)
    return cell * (ledges + bumps)


def weathered(heights, water, broad, first, level):
    """Heights, water and broad slopes, which lack WEAR_STEPS cells a side."""
    inherited, flows = 2 * np.clip(water, 1, 1e5), None
    for _ in range(WEAR_STEPS):
        shares = outflows(heights)
        inherited, broad = middle(inherited, shares[0]), middle(broad, shares[0])
        if flows is None:
            draw = (hashed((level.seed ^ MASK) + 4, first + 1, broad.shape) >> 8) / 2 ** 24
            welling = mix(1, 5 * draw ** 4, (1 - level.share) * smooth((broad - 0.2) / 0.7))
            water, flows = inherited * mix(1, welling, 0.55), shares * inherited * welling
        else:
            water = 1 + sum(beside(flow, -x, -y) for flow, (x, y) in zip(flows, LINKS))
            flows = shares * water
        heights, slope = worn(heights, water / inherited, broad, level)
    slope = np.minimum(slope, 1.5)
    return heights + roughness(heights, slope, broad, first + WEAR_STEPS, level), water, mix(broad, slope, 0.3)


def refined(heights, cell, levels, styles=(0, 0, 0, 0), seed=node_seed(), path=BUILT_IN):
    """The part of the last level that the raster's edges cannot reach, and how many samples it lacks a side."""
    heights, first, nets = heights.astype(float), 0, networks(path)
    broad = correlated(steepness(heights) / cell, np.outer((1, 2, 3, 2, 1), (1, 2, 3, 2, 1)) / 81)
    water = np.full(heights.shape, 2.0)
    for number in range(1, levels + 1):
        level = Level(number, cell, seed + 0x9e3779b9 * number & MASK, path == BUILT_IN)
        fine = quartered(inner(heights, REACH - 2), np.array([3, -22, 128, 22, -3]) / 128)
        if level.share > 0.18:
            fine += details_of(heights, broad, first, level, nets[min(number, 3) - 1], styles)
        first = 2 * (first + REACH)
        fine, water, broad = weathered(fine, *(quartered(values, (0, 0.75, 0.25)) for values in (water, broad)),
                                       first, level)
        means = fine.reshape(len(fine) // 2, 2, -1, 2).mean((1, 3))
        heights = inner(fine, 2) + quartered(middle(heights, means) - means, (-0.125, 1, 0.125))
        cell, first = cell / 2, first + WEAR_STEPS + 2
    return heights, first
