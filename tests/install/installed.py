"""What must work wherever libterrain is installed."""

import os
import subprocess
from pathlib import Path

GAME = Path(__file__).parent / "game"


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_programs(programs, graph, expected):
    for program in programs:
        picture = program.with_suffix(".png")
        run(program, graph, picture)
        assert picture.read_bytes() == expected


def check_installation(prefix, work, expected):
    """`expected` is the atoll's PNG. Only files under the prefix are used."""
    examples = prefix / "share/terrain/examples"
    atoll, program = examples / "atoll.json", examples / "heightmap.c"
    run(prefix / "bin/terrainc", atoll, "-o", work / "command.png", cwd=work)
    assert (work / "command.png").read_bytes() == expected
    assert run(prefix / "bin/terraind", "--version")
    assert os.access(prefix / "bin/terrain-probe", os.X_OK) and os.access(examples / "cluster/mpi.sh", os.X_OK)

    folder = next(prefix.rglob("terrain.pc")).parent
    flags = run("pkg-config", "--cflags", "--libs", "terrain", env={**os.environ, "PKG_CONFIG_PATH": folder})
    run("cc", "-std=c99", "-pedantic", "-Werror", program, "-o", work / "by_hand", *flags.split(),
        f"-Wl,-rpath,{folder.parent}")
    run("cmake", "-S", GAME, "-B", work, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DPROGRAM={program}")
    run("cmake", "--build", work)
    check_programs([work / name for name in ("by_hand", "shared", "static")], atoll, expected)
