"""The programs that libterrain is timed against. None of them is part of the project."""

import ctypes as c
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np

THREADS = len(os.sched_getaffinity(0))


class FastNoise:
    """An already built libFastNoise.so, on as many threads as there are cores."""

    def __init__(self, path):
        self.api = api = c.CDLL(path)
        api.fnNewFromMetadata.restype = c.c_void_p
        api.fnGetMetadataName.restype = api.fnGetMetadataVariableName.restype = c.c_char_p
        api.fnGetMetadataHybridName.restype = c.c_char_p
        self.ids = {api.fnGetMetadataName(i).decode().replace(" ", ""): i for i in range(api.fnGetMetadataCount())}
        self.pool = ThreadPoolExecutor(THREADS)

    def node(self, name, source=None, **settings):
        api, kind = self.api, self.ids[name]
        node = c.c_void_p(api.fnNewFromMetadata(kind, c.c_uint(0xFFFFFFFF)))
        assert source is None or api.fnSetNodeLookup(node, 0, source) & 1
        variables = [api.fnGetMetadataVariableName(kind, i).decode().replace(" ", "")
                     for i in range(api.fnGetMetadataVariableCount(kind))]
        for setting, value in settings.items():
            index = variables.index(setting)
            assert 1 & (api.fnSetVariableIntEnum(node, index, value) if isinstance(value, int)
                        else api.fnSetVariableFloat(node, index, c.c_float(value)))
        return node

    def filler(self, node, side, step):
        samples = np.zeros((side, side), np.float32)
        rows = side // THREADS

        def band(row):
            self.api.fnGenUniformGrid2D(node, c.c_void_p(samples[row:].ctypes.data), c.c_float(0),
                                        c.c_float(row * step), side, min(rows, side - row), c.c_float(step),
                                        c.c_float(step), 1, None)

        return lambda: list(self.pool.map(band, range(0, side, rows)))


class PngImage(c.Structure):
    _fields_ = [("opaque", c.c_void_p), ("version", c.c_uint32), ("width", c.c_uint32), ("height", c.c_uint32),
                ("format", c.c_uint32), ("rest", c.c_char * 80)]


def write_with_libpng(path, codes):
    """16-bit grey with libpng's default filters and compression."""
    linear_grey = 4
    image = PngImage(None, 1, codes.shape[1], codes.shape[0], linear_grey)
    assert c.CDLL("libpng16.so.16").png_image_write_to_file(c.byref(image), os.fsencode(path), 0,
                                                            c.c_void_p(codes.ctypes.data), 0, None)


RICHDEM = """
import sys, time, numpy, richdem
dem = richdem.rdarray(numpy.load(sys.argv[1]), no_data=-9999)
dem.geotransform = [0, 1, 0, 0, 0, -1]
start = time.perf_counter()
richdem.FlowAccumulation(richdem.FillDepressions(dem, epsilon=True), method="D8")
print(time.perf_counter() - start)
"""


def richdem_seconds(python, heights_file):
    """Fill and then flow, without starting Python or reading the file."""
    done = subprocess.run([python, "-c", RICHDEM, heights_file], capture_output=True, check=True)
    return float(done.stdout.split()[-1])
