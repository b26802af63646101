"""ASCII grids as people save them."""

import numpy as np
import pytest

from support.rasters import assert_imports, assert_refused, dataset, gdal_reads, hills, save

CLEAN = """ncols 3
nrows 2
xllcorner 100
yllcorner 200
cellsize 2.5
NODATA_value -9999
1.5 2 -9999
-4.25 5e2 6
"""
VALUES = np.array([[1.5, 2, np.nan], [-4.25, 500, 6]])


@pytest.mark.parametrize("text", [
    CLEAN,
    CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"),
    "\ufeff" + CLEAN,
    CLEAN.upper(),
    CLEAN.rstrip(),
    "\n" + CLEAN.replace("\n", " \n\n"),
    CLEAN.replace(" ", "\t"),
    CLEAN.replace(" ", "\n"),
    CLEAN + "\x1a",
    CLEAN.replace(".", ","),
    CLEAN.replace("corner", "center"),
    CLEAN.replace("cellsize 2.5", "dx 2\ndy 3"),
    CLEAN.replace("-9999", "nan"),
    CLEAN.replace("-9999", "-3.4028234663852886e+38"),
    CLEAN.replace("-9999", "2147483647"),
    CLEAN.replace("value -9999", "value -9999.000"),
])
def test_spellings(tmp_path, text):
    (tmp_path / "a.ASC").write_bytes(text.encode())
    assert_imports(tmp_path / "a.ASC", VALUES)


@pytest.mark.parametrize("text,cause", [
    (CLEAN[:-3], "5 of its 6 values"),
    (CLEAN + "7", "line 9: there are more values"),
    (CLEAN.replace("5e2", "5x2"), 'line 8: expected a number: "5x2"'),
    (CLEAN.replace("1.5 2 ", "1.5, 2, "), "commas"),
    (CLEAN.replace("5e2", "1,234"), "line 8: a comma could be a decimal comma"),
    (CLEAN.replace("cellsize", "cellsiez"), '"cellsiez"'),
    (CLEAN.replace("cellsize 2.5\n", ""), "needs cellsize"),
    (CLEAN.replace("2.5", "0"), "cell size"),
    (CLEAN.replace("nrows", "ncols"), "repeats"),
    (CLEAN.replace("ncols 3", "ncols 2.5"), "whole numbers"),
    (CLEAN.replace("ncols 3", "ncols 1e9"), "truncated"),
    (CLEAN.replace("ncols 3", "ncols 1e30"), "import_cells"),
])
def test_refusals(tmp_path, text, cause):
    (tmp_path / "a.asc").write_text(text)
    assert_refused(tmp_path / "a.asc", cause)


def test_utf16_is_named(tmp_path):
    (tmp_path / "a.asc").write_text(CLEAN, encoding="utf-16")
    assert_refused(tmp_path / "a.asc", "UTF-16")


def test_what_gdal_writes(tmp_path):
    path = save(tmp_path / "a.asc", dataset(hills(), no_data=float(hills()[2, 2])), "-of AAIGrid")
    assert_imports(path, gdal_reads(path))
