"""Builds the last commit twice from a clone, so it is not among the usual tests. To run it:

    cd tests && /usr/bin/python3 -m pytest install/from_scratch.py
"""

import shutil

from installed import GAME, check_installation, check_programs, run
from support.terrain import SOURCE, terrainc

ATOLL = SOURCE / "examples/atoll.json"


def test_a_prefix_and_a_package_outlive_their_checkout(tmp_path):
    clone, build = tmp_path / "clone", tmp_path / "clone/build"
    run("git", "clone", SOURCE, clone)
    run("cmake", "-S", clone, "-B", build, "-G", "Ninja")
    run("cmake", "--build", build)
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    run("cpack", "-B", tmp_path, cwd=build)
    shutil.rmtree(clone)
    run("dpkg-deb", "--extract", next(tmp_path.glob("*.deb")), tmp_path)
    for name in "prefix", "usr":
        work = tmp_path / f"{name}-work"
        work.mkdir()
        check_installation(tmp_path / name, work, terrainc(ATOLL, "-o", "-").stdout)


def test_a_project_fetches_the_core_alone(tmp_path):
    commit = run("git", "-C", SOURCE, "rev-parse", "HEAD").strip()
    run("cmake", "-S", GAME, "-B", tmp_path, "-G", "Ninja", f"-DTERRAIN_URL={SOURCE.as_uri()}",
        f"-DTERRAIN_COMMIT={commit}", f"-DPROGRAM={SOURCE}/examples/heightmap.c", "-DTERRAIN_WERROR=ON")
    run("cmake", "--build", tmp_path)
    check_programs([tmp_path / "shared", tmp_path / "static"], ATOLL, terrainc(ATOLL, "-o", "-").stdout)
    libraries = run("ldd", tmp_path / "shared")
    assert not [name for name in ("tiff", "EXR", "meshopt", "microhttpd") if name in libraries]
