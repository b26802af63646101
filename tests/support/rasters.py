"""Makes raster files with GDAL, and reads them with both GDAL and terrainc."""

import json

import numpy as np
from osgeo import gdal, gdal_array, osr

from support.terrain import terrainc

gdal.UseExceptions()
gdal.SetConfigOption("GDAL_PAM_ENABLED", "NO")

UTM = (500000, 30, 0, 4600000, 0, -30)


def hills(rows=37, columns=53, dtype="f4", top=3000):
    """Values with no symmetry, so that a flip or a shift shows."""
    y, x = np.mgrid[:rows, :columns]
    rough = np.random.default_rng(1).random((rows, columns))
    return (top * (0.4 + 0.2 * np.sin(x / 7) * np.cos(y / 5) + 0.2 * y / rows + 0.1 * rough)).astype(dtype)


def dataset(values, transform=UTM, system="EPSG:32631", no_data=None):
    """A raster in memory, from rows or from bands of rows."""
    source = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(values))
    if transform:
        source.SetGeoTransform(transform)
    if transform and system:
        reference = osr.SpatialReference()
        reference.SetFromUserInput(system)
        source.SetSpatialRef(reference)
    if no_data is not None:
        source.GetRasterBand(1).SetNoDataValue(no_data)
    return source


def save(path, source, options=""):
    gdal.Translate(str(path), dataset(source) if isinstance(source, np.ndarray) else source, options=options)
    return path


def gdal_reads(path, band=1):
    source = gdal.Open(str(path))
    values = source.GetRasterBand(band).ReadAsArray().astype("f4")
    values[source.GetRasterBand(band).GetMaskBand().ReadAsArray() == 0] = np.nan
    return values


def importing(path, **settings):
    return {"op": "import", "file": str(path), **settings}


def run(path, *arguments, nodes=None, status=0, **settings):
    """Builds the last of `nodes`, or the import itself, on the grid of `path`."""
    nodes = {"dem": importing(path, **settings), **(nodes or {})}
    graph = {
        "version": 1,
        "world": {
            "from": "@dem"
        },
        "nodes": nodes,
        "outputs": {
            "height": "@" + list(nodes)[-1]
        }
    }
    return terrainc("-",
                    "--format",
                    "f32",
                    "-o",
                    "-",
                    *arguments,
                    input=json.dumps(graph).encode(),
                    status=status)


def assert_imports(path, expected, *arguments, warning=None, tolerance=0, **settings):
    done = run(path, *arguments, **settings)
    np.testing.assert_allclose(np.frombuffer(done.stdout, "<f4").reshape(expected.shape),
                               expected,
                               rtol=0,
                               atol=tolerance)
    assert warning is None or warning in done.stderr.decode()


def assert_refused(path, cause, **settings):
    message = run(path, status=2, **settings).stderr.decode()
    assert cause in message and path.name in message, message
