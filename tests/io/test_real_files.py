"""Public DEMs and PngSuite, where a copy lies beside the source."""

import numpy as np
import pytest

from support.rasters import assert_imports, gdal_reads
from support.terrain import SHARED

FILES = [path for path in sorted(SHARED.glob("data/*/*")) if path.suffix != ".exr"]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_reads_as_gdal_does(path):
    # GDAL 3.6 swaps the bytes of an interlaced 16-bit PNG, so it reads the plain twin.
    expected = gdal_reads(path.with_name(path.name.replace("basi", "basn")))
    # GDAL takes an untagged -32768 for a height.
    assert_imports(path, np.where(expected == -32768, np.nan, expected))
