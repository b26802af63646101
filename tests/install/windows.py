"""Builds the zip for Windows, unpacks it outside the checkout, and runs it under Wine beside build/.

It compiles the library again, so it is not among the usual tests. To run it:

    cd tests && /usr/bin/python3 -m pytest install/windows.py

With TERRAIN_WINDOWS_PYTHON naming a python.exe that has NumPy and pip, it tries the wheel too.
With TERRAIN_WINDOWS_GDAL naming the folder of a gdal.dll, it reads GIS files through that.
"""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from daemon.harness import PATIENCE, Daemon, built, endless_work, hills, wait_until
from install.packages import AS_FLOATS, FJORDS, package, run
from osgeo import gdal
from support import rasters
from support.rasters import UTM, around, configured, dataset, make_endless, save, zipped
from support.terrain import SOURCE, graph, terrainc

BUILD = SOURCE / "build-windows"
FOREIGN = "Höhe 山🏔"
# Wine's OpenCL.dll passes calls on to this machine's drivers.
NO_OPENCL = "mscoree,mshtml,winemenubuilder.exe,opencl="
WINDOWS_OWN = r"api-ms-win-crt-.*|advapi32|bcrypt|kernel32|user32|ws2_32"
# STATUS_CONTROL_C_EXIT, of which Linux keeps the last byte.
ENDED_BY_CTRL_C = 0x3A
# Under Wine, Python cannot start on every kind of standard stream.
PIPED = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    run(SOURCE / "scripts/install-packages", SOURCE / "scripts/packages/wine.txt")
    prefix = tmp_path_factory.mktemp("wine")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": NO_OPENCL,
                            "LC_ALL": "C.UTF-8"}.items():
            patch.setenv(name, str(value))
        for name in "DISPLAY", "TERRAIN_CACHE_DIR", "XDG_CACHE_HOME":
            patch.delenv(name, raising=False)
        # Left to themselves, Wine's services would start with each program and hold its pipes.
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
        subprocess.run(["wineserver", "--persistent"], **quiet)
        try:
            subprocess.run(["wine", "winecfg", "-v", "win10"], **quiet)
            yield prefix
        finally:
            subprocess.run(["wineserver", "--kill"], **quiet)
            shutil.rmtree(prefix)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows") / FOREIGN
    zipfile.ZipFile(package("windows", folder, "*windows*.zip", "-DTERRAIN_TESTS=ON")).extractall(folder)
    return next(folder.glob("terrain-*-windows-x86_64"))


@pytest.fixture
def command(wine, prefix):
    return ["wine", prefix / "bin/terrainc.exe"]


@pytest.fixture
def windows(command, tmp_path):
    return lambda *arguments, **options: run(*command, *arguments, cwd=tmp_path, **options)


def write_graph(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def imported(name):
    return graph({"dem": {"op": "import", "file": name}})


def write_tile(path, west, height):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 250\n" + f"{height} {height}\n" * 2)
    return path


def test_it_builds_the_same_bits(windows, prefix):
    fjords = on_drive(prefix / "share/terrain/examples/fjords.json")
    assert windows(fjords, *AS_FLOATS) == terrainc(FJORDS, *AS_FLOATS).stdout


@pytest.mark.parametrize("format", ["png", "tif", "exr", "asc", "glb"])
def test_it_writes_the_same_files(windows, tmp_path, format):
    options = [write_graph(tmp_path / "hills.json", hills()), *(["--mesh-error", 2] if format == "glb" else []), "-o"]
    ours, theirs = tmp_path / f"ours.{format}", tmp_path / f"theirs.{format}"
    windows(*options, ours.name)
    terrainc(*options, theirs)
    if format in ("png", "tif"):
        assert np.array_equal(gdal.Open(str(ours)).ReadAsArray(), gdal.Open(str(theirs)).ReadAsArray())
    elif format == "exr":
        assert built(imported(str(ours)), "--format", "f32") == built(imported(str(theirs)), "--format", "f32")
    else:
        assert ours.read_bytes() == theirs.read_bytes()
    if format in ("png", "exr", "asc"):
        document = imported(str(theirs))
        assert windows("-", *AS_FLOATS, input=json.dumps(document).encode()) == built(document, "--format", "f32")


def test_paths_may_be_foreign_and_long_with_drives_and_backslashes(windows, tmp_path):
    folder = tmp_path.joinpath(*[FOREIGN * 6] * 6)
    assert len(str(folder)) > 260
    for west in 0, 500:
        write_tile(folder / f"tiles/{FOREIGN}{west}.asc", west, west + 7)
    source = write_graph(folder / "dem.json", imported(f"tiles\\{FOREIGN}[0-9]*.asc"))
    windows(on_drive(source), "--format", "f32", "-o", on_drive(folder / "new/made") + "\\")
    assert (folder / "new/made/dem.f32").read_bytes() == built(imported(f"{folder}/tiles/*.asc"), "--format", "f32")


def test_a_project_packed_there_opens_on_both_and_leaves_nothing(windows, wine, tmp_path):
    tile = write_tile(tmp_path / f"tiles/{FOREIGN}.asc", 0, 7)
    write_graph(tmp_path / "dem.json", imported(f"tiles\\{tile.name}"))
    windows("pack", "dem.json", "-o", "made\\dem.terrain")
    expected = built(imported(str(tile)), "--format", "f32")
    tile.unlink()
    assert windows("made\\dem.terrain", *AS_FLOATS) == expected
    assert terrainc(tmp_path / "made/dem.terrain", *AS_FLOATS).stdout == expected
    assert not list(wine.glob("drive_c/users/**/terrain-*"))


def test_it_never_replaces_its_input_under_another_spelling(command, tmp_path):
    before = write_tile(tmp_path / "dem.asc", 0, 7).read_bytes()
    source = write_graph(tmp_path / "g.json", imported(on_drive(tmp_path / "dem.asc")))
    done = subprocess.run([*command, source, "-o", "gone\\..\\DEM.ASC"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 2 and b"will not be replaced" in done.stderr
    assert (tmp_path / "dem.asc").read_bytes() == before


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_build_leaves_the_old_file_and_then_no_draft(command, windows, tmp_path, ending):
    source, output = write_graph(tmp_path / "slow.json", endless_work(8192)), tmp_path / "out.f32"
    output.write_bytes(b"old")
    with subprocess.Popen([*command, source, "--memory", "64M", "-o", output]) as process:
        try:
            wait_until(lambda: list(tmp_path.glob(".*.part")))
            process.send_signal(ending)
            assert process.wait(PATIENCE) == (ENDED_BY_CTRL_C if ending == signal.SIGINT else -ending)
        finally:
            process.kill()
    assert output.read_bytes() == b"old"
    if ending == signal.SIGKILL:
        windows(source, "-r", 4, "-o", output)
        assert output.stat().st_size == 64
    assert not list(tmp_path.glob(".*.part"))


def test_it_uses_opencl_dll_and_keeps_its_cache_in_the_profile(windows, wine, monkeypatch):
    assert b"OpenCL.dll is not installed" in windows("devices")
    monkeypatch.setenv("WINEDLLOVERRIDES", NO_OPENCL.replace(",opencl", ""))
    text = json.dumps(hills()).encode()
    assert windows("-", "--device", "portable", "--exact", *AS_FLOATS, input=text) == built(hills(), "--format", "f32")
    assert list(wine.glob("drive_c/users/*/AppData/Local/terrain/cache/verdicts/*"))


def test_it_needs_only_windows_and_says_whose_code_it_holds(prefix):
    files = [*prefix.glob("bin/*.exe"), *prefix.glob("bin/*.dll")]
    needed = re.findall(r"dll name: (\S+)\.dll", run("x86_64-w64-mingw32-objdump", "-p", *files, text=True).lower())
    assert {name for name in needed if not re.fullmatch(WINDOWS_OWN, name)} == {"terrain", "microhttpd", "nettle"}
    assert {"libmicrohttpd", "LGPL-2.1", "jansson"} <= set(os.listdir(prefix / "share/doc/terrain/licenses"))
    assert not [path for path in prefix.glob("lib/*/**/*") if path.is_file() and str(SOURCE) in path.read_text()]


@pytest.mark.usefixtures("wine")
@pytest.mark.parametrize("language", ["/TC", "/TP"])
def test_a_compiler_in_msvc_mode_reads_the_headers_and_links_the_dll(prefix, tmp_path, language):
    """MSVC has no __attribute__, so here that is an error. Without its C library, the program ends by returning."""
    (tmp_path / "game.c").write_text("""#include <stddef.h>
        #include <stdint.h>
        #define __attribute__(x) error
        #include <terrain/terrain.h>
        int start(void) { return terrain_graph_parse("{", 1, NULL, NULL) ? 1 : terrain_version()[1]; }""")
    run("clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "/W4", "/WX", "/Zl", "/GS-", language,
        "-Xclang", "-ffreestanding", f"/I{prefix}/include", "/c", "game.c", cwd=tmp_path)
    run("lld-link", "/entry:start", "/subsystem:console", "/nodefaultlib", "game.obj", prefix / "lib/terrain.lib",
        cwd=tmp_path)
    done = subprocess.run(["wine", tmp_path / "game.exe"], env=os.environ | {"WINEPATH": on_drive(prefix / "bin")})
    assert done.returncode == ord(".")


@pytest.fixture(scope="module")
def served(wine, prefix, tmp_path_factory):
    """A daemon, and the folder that its graphs may read. Its data lie in there, and a secret beside it."""
    class WindowsDaemon(Daemon):
        program = ["wine", prefix / "bin/terraind.exe"]

    files = tmp_path_factory.mktemp("served") / FOREIGN
    for name in "dem.asc", "../secret.asc", f"../{FOREIGN}-more/secret.asc":
        write_tile(files / name, 0, 7)
    daemon = WindowsDaemon(files, "--files", on_drive(files))
    try:
        yield daemon, files
        daemon.process.send_signal(signal.SIGINT)
        assert daemon.process.wait(PATIENCE) == 0
    finally:
        daemon.kill()


def test_the_daemon_serves_the_editor_renders_and_jobs(served):
    daemon, _ = served
    script = re.search(r'<script[^>]* src="\.?(/[^"]+)"', daemon.get("/", described=False).body.decode())[1]
    assert len(daemon.get(script, described=False).body) > 100_000
    assert daemon.post("/v1/render?format=f32", hills()).body == built(hills(), "--format", "f32")
    job = daemon.submit(hills(), f"tiles=2x1&format=f32&name={quote(FOREIGN)}")
    archive = zipfile.ZipFile(io.BytesIO(daemon.finish(job).body))
    assert archive.read(f"{FOREIGN}_x1_y0.f32") == built(hills(), "--format", "f32", "--window", "32,0,32,64")
    daemon.ask("DELETE", job, None, 204)
    daemon.get(job, 404)
    assert daemon.metric("process_resident_memory_bytes") > 1e6


def test_the_daemon_stops_a_render_whose_client_has_left(served):
    daemon, _ = served
    with daemon.begin_post("/v1/render", endless_work()):
        wait_until(lambda: daemon.metric("renders_running"))
    wait_until(lambda: not daemon.metric("renders_running"), 20)


def test_a_second_daemon_takes_neither_the_folder_nor_the_port(served, tmp_path):
    daemon, _ = served
    for data, port, refusal in (daemon.data, 0, "another terraind"), (tmp_path, daemon.port, "cannot listen"):
        done = subprocess.run([*daemon.program, "--data", data, "--port", str(port)], capture_output=True, text=True,
                              timeout=PATIENCE)
        assert done.returncode == 1 and refusal in done.stderr


def test_the_sandbox_stays_closed_to_windows_paths(served):
    daemon, files = served
    asset = daemon.post("/v1/assets?name=own.asc", (files / "dem.asc").read_bytes(), 201).json
    for name in "dem.asc", "DEM.asc", ".\\d*.asc", on_drive(files / "dem.asc"), asset["file"]:
        daemon.post("/v1/render", imported(name))
    secret, stored = on_drive(files.parent / "secret.asc"), f"v1\\assets\\{asset['id']}\\own.asc"
    for name in ("..\\secret.asc", "..\\s*.asc", f"..\\{FOREIGN}-more\\secret.asc", secret, secret[2:],
                 secret.replace("\\", "/"), f"\\\\?\\{secret}", f"\\\\.\\{secret}", f"\\??\\{secret}", "Z:secret.asc",
                 f"\\\\?\\{on_drive(files)}\\..\\secret.asc", "dem.asc::$DATA", "NUL", "con.asc",
                 f"data\\{stored}", f"DATA\\{stored.upper()}", f"data.\\{stored}", f"data \\{stored}"):
        assert re.search("may read|no file matches", daemon.post("/v1/render", imported(name), 400).detail), name
    for name in "NUL", "com1.asc", "dem.asc:stream", "C:dem.asc", "dem.asc.", "a*.asc":
        daemon.post(f"/v1/assets?name={quote(name)}", b"1", 400)
        daemon.post(f"/v1/jobs?name={quote(name)}", hills(), 400)


def run_c_tests(*names):
    run("cmake", "--build", BUILD, "--target", *{"test_" + re.sub("ops_(baseline|avx2)", "ops_generic", name)
                                                 for name in names})
    subprocess.run(["ctest", "--test-dir", BUILD, "--no-tests=error", "--output-on-failure", "--parallel", "2",
                    "-R", f"^({'|'.join(names)})$"], check=True)


@pytest.mark.usefixtures("wine", "prefix")
def test_it_has_every_pinned_hash_with_each_set_of_instructions():
    run_c_tests("ops_baseline", "ops_avx2")
    run("wine", BUILD / "bin/test_ops_generic.exe", "--pins")


@pytest.mark.usefixtures("wine", "prefix")
def test_the_library_passes_its_own_tests():
    run_c_tests("base_system", "device_cancel", "ops_formula")


@pytest.mark.skipif("TERRAIN_WINDOWS_PYTHON" not in os.environ, reason="set TERRAIN_WINDOWS_PYTHON to a python.exe")
@pytest.mark.usefixtures("wine")
def test_the_wheel(tmp_path, monkeypatch):
    """pip and NumPy need more than Wine 8 has of WMI and the C library, so this takes the one beside Python."""
    monkeypatch.setenv("WINEDLLOVERRIDES", NO_OPENCL + ";wbemprox=;ucrtbase=n,b")
    python, site = Path(os.environ["TERRAIN_WINDOWS_PYTHON"]), tmp_path / FOREIGN
    run("wine", python, "-m", "pip", "install", "--no-index", "--no-deps", "--target", on_drive(site),
        on_drive(package("wheel", tmp_path, "libterrain*win_amd64.whl")), **PIPED)
    environment = os.environ | {"PYTHONPATH": on_drive(site), "WINEPATH": on_drive(python.parent / "Library/bin")}
    expected = terrainc(FJORDS, *AS_FLOATS).stdout
    code = "import sys, terrain; sys.stdout.buffer.write(terrain.Graph.load(sys.argv[1]).evaluate())"
    for command in [python, "-c", code, on_drive(FJORDS)], [site / "bin/terrainc.exe", on_drive(FJORDS), *AS_FLOATS]:
        assert run("wine", *command, env=environment, **PIPED) == expected


def test_without_gdal_it_says_how_to_get_one(command, tmp_path):
    source = write_graph(tmp_path / "g.json", imported(str(save(tmp_path / "a.tif", np.zeros((2, 2), "f4")))))
    done = subprocess.run([*command, source, "-o", tmp_path / "out.f32"], capture_output=True)
    assert done.returncode == 2 and b"needs GDAL" in done.stderr and b"OSGeo4W Shell" in done.stderr


@pytest.fixture
def with_gdal(monkeypatch, tmp_path):
    """Puts it on the PATH, and gives a folder with a foreign and long name."""
    if "TERRAIN_WINDOWS_GDAL" not in os.environ:
        pytest.skip("set TERRAIN_WINDOWS_GDAL to the folder of a gdal.dll")
    monkeypatch.setenv("WINEPATH", on_drive(os.environ["TERRAIN_WINDOWS_GDAL"]))
    folder = tmp_path / FOREIGN / ("long" * 60)
    folder.mkdir(parents=True)
    return folder


def from_dem(name, **nodes):
    return {**graph({"dem": {"op": "import", "file": name}, **nodes}), "world": {"from": "@dem"}}


def test_gis_files_give_what_they_give_on_linux(windows, with_gdal):
    folder, heights = with_gdal, rasters.hills()
    mercator = dataset(heights, around(3.01, 41.55, "EPSG:3857", 40, heights.shape), "EPSG:3857", float(heights[3, 4]))
    save(folder / f"{FOREIGN}.tif", heights, "-co COMPRESS=DEFLATE -co PREDICTOR=3")
    save(folder / "east.tif", dataset(heights, (501590, *UTM[1:])), "-a_scale 0.1 -a_srs EPSG:32631+6360")
    gdal.BuildVRT(str(folder / "all.vrt"), [str(folder / f"{FOREIGN}.tif")]).FlushCache()
    for name in "m.img", "m.gpkg", "m.asc":
        save(folder / name, mercator)
    save(folder / "e.dat", mercator, "-of ENVI")
    with configured(GDAL_PAM_ENABLED="YES"):
        save(folder / "p.png", mercator, "-ot UInt16 -a_scale 0.5 -co WORLDFILE=YES")
    zipped(folder / "m.zip", save(folder / "z.bil", mercator), *folder.glob("z.[hp]*"))
    (folder / "marks.csv").write_text('WKT,id\n"POINT (500300 4599500)",1\n')
    gdal.VectorTranslate(str(folder / "marks.shp"), str(folder / "marks.csv"),
                         options="-s_srs EPSG:32631 -t_srs EPSG:4326")
    slope = {"slope": {"op": "slope", "input": "@dem"}}
    marks = {"marks": {"op": "points", "file": "marks.shp"}, "away": {"op": "sdf_points", "points": "@marks"}}
    for document in [from_dem("*.tif"), from_dem("all.vrt", **marks),
                     from_dem("m.img", other={"op": "import", "file": "east.tif"}),
                     *(from_dem(name, **slope) for name in ("m.gpkg", "m.asc", "m.zip", "e.dat", "p.png"))]:
        source = write_graph(folder / "g.json", document)
        assert windows(on_drive(source), *AS_FLOATS) == terrainc(source, *AS_FLOATS).stdout, document
    windows(on_drive(source), "-o", on_drive(folder / "out.tif"))
    assert gdal.Open(str(folder / "out.tif")).GetSpatialRef().GetAuthorityCode(None) == "3857"


def test_a_view_that_never_ends_is_stopped_in_gdals_own_sqlite(command, with_gdal):
    (with_gdal / "roads.csv").write_text('WKT,id\n"POINT (1 2)",1\n')
    gdal.VectorTranslate(str(with_gdal / "a.gpkg"), str(with_gdal / "roads.csv"))
    make_endless(with_gdal / "a.gpkg", "roads")
    source = write_graph(with_gdal / "g.json", graph({"marks": {"op": "points", "file": "a.gpkg"}}))
    done = subprocess.run([*command, source, "--format", "csv", "-o", "-"], capture_output=True, timeout=PATIENCE)
    assert b"has a view that takes far more work" in done.stderr


def test_no_vrt_leads_the_daemon_outside(wine, prefix, with_gdal, tmp_path):
    class WindowsDaemon(Daemon):
        program = ["wine", prefix / "bin/terraind.exe"]

    files, secret = tmp_path / "files", save(tmp_path / "secret.tif", np.full((4, 4), 9, "f4"))
    files.mkdir()
    save(files / "open.tif", np.full((4, 4), 7, "f4"))
    daemon = WindowsDaemon(tmp_path, "--files", on_drive(files))
    try:
        for name, status in ("open.tif", 200), ("..\\secret.tif", 400), (on_drive(secret), 400), (secret, 400):
            (files / "a.vrt").write_text(
                '<VRTDataset rasterXSize="4" rasterYSize="4"><VRTRasterBand dataType="Float32" band="1">'
                f'<SimpleSource><SourceFilename relativeToVRT="1">{name}</SourceFilename></SimpleSource>'
                '</VRTRasterBand></VRTDataset>')
            reply = daemon.post("/v1/render?format=f32", from_dem("a.vrt"), status)
            assert (reply.floats == 7).all() if status == 200 else "may be read" in reply.detail
    finally:
        daemon.kill()
