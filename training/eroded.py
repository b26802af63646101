"""Land from `erode`, as `refine` meets it by default. It needs the library's Python package."""

import numpy as np
import terrain
from numpy.typing import NDArray

WORLDS, CELLS, SAMPLES_PER_CELL = 160, 80, 4
# The least, the most usual and the greatest.
CELLS_PER_VALLEY = 3, 4, 8


def eroded_means(seed: int) -> NDArray[np.float32]:
    """Two to a cell each way, in units of the cells."""
    random = np.random.default_rng(seed)
    size = CELLS * 400 * 4 ** random.random()
    wavelength = size * random.uniform(0.08, 0.3)
    amplitude = min(wavelength * random.uniform(0.05, 0.25), 3500)
    hills = terrain.noise(basis="simplex" if seed % 3 == 0 else "perlin", wavelength=wavelength, amplitude=amplitude)
    worn = terrain.erode(hills, valley_size=size / CELLS * random.triangular(*CELLS_PER_VALLEY))
    heights = worn.evaluate(size=size, resolution=CELLS * SAMPLES_PER_CELL, seed=1000 + seed)
    means = heights.reshape(2 * CELLS, SAMPLES_PER_CELL // 2, 2 * CELLS, -1).mean((1, 3))
    return np.asarray((means - means.mean()) * CELLS / size, np.float32)


def eroded_worlds() -> NDArray[np.float32]:
    return np.array([eroded_means(seed) for seed in range(WORLDS)])
