"""What a release promises to keep. Run as a program, it pins the build in TERRAIN_BUILD, or build/."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent), str(HERE.parent / "daemon")]
from harness import API, Daemon  # noqa: E402
from support.terrain import BUILD, SOURCE, terrainc  # noqa: E402

ABI, NAMES, STORED = HERE / "abi.xml", HERE / "names.txt", HERE / "stored"


def describe_abi(path):
    subprocess.run(["abidw", "--headers-dir", SOURCE / "include", "--drop-private-types", "--drop-undefined-syms",
                    "--exported-interfaces-only", "--no-architecture", "--no-corpus-path", "--no-comp-dir-path",
                    "--no-elf-needed", "--no-show-locs", "--short-locs", "--type-id-style", "hash",
                    "--suppressions", HERE / "opaque.abignore", "--out-file", path,
                    BUILD / "lib/libterrain.so"], check=True)


def operator_names(operator):
    own, frozen = f"operator {operator['name']}", operator["stability"] == "frozen"
    yield f"{own} first port {operator['ports'][0]['name']}"
    yield from (f"{own} port {port['name']} {port['type']}" for port in operator["ports"])
    yield f"{own} needs [{' '.join(sorted(each['name'] for each in operator['settings'] if each.get('required')))}]"
    if frozen:
        yield f"{own} frozen at revision {operator['revision']}"
    for setting in operator["settings"]:
        name = f"{own} setting {setting['name']}"
        # A number may come to take links too.
        yield from (f"{name} {kind}" for kind in {setting["type"], setting["type"].replace("field", "number")})
        yield from (f"{name} choice {choice}" for choice in setting.get("choices", []))
        if frozen:
            yield f"{name} default {json.dumps(setting.get('default'))}"


def help_names(program):
    text = subprocess.run([BUILD / "bin" / program, "--help"], capture_output=True, text=True, check=True).stdout
    yield from (f"{program} flag {flag}" for flag in re.findall(r"(?<![\w-])(?:--[a-z][a-z-]+|-[a-z](?=,))", text))
    yield from (f"{program} command {name}" for name in re.findall(rf"^ *{program} ([a-z]+)", text, re.M))
    yield from (f"{program} limit {name}" for name in re.findall(r"^  ([a-z_]+) +\d+[KMGT]?$", text, re.M))
    for flag, words in re.findall(r"^  --(format|preset) NAME(.*(?:\n   .*)*)", text, re.M):
        yield from (f"{flag} {word}" for word in re.findall(r"[\w-]+", re.sub(r" or | for \w+", " ", words)))


def route_names():
    for path, item in API["paths"].items():
        for method, operation in item.items():
            if method == "parameters":
                continue
            yield f"route {method.upper()} {path}"
            for parameter in item.get("parameters", []) + operation.get("parameters", []):
                shared = API["components"]["parameters"].get(parameter.get("$ref", "").split("/")[-1])
                yield f"route {method.upper()} {path} parameter {(shared or parameter)['name']}"


def names():
    operators = json.loads(terrainc("ops", "--json").stdout)
    return {*(name for operator in operators for name in operator_names(operator)), *help_names("terrainc"),
            *help_names("terraind"), *route_names()}


def store_data_folder(folder):
    """A graph that reads an uploaded asset, and a finished job. The URLs are returned."""
    with tempfile.TemporaryDirectory() as work:
        with Daemon(work) as daemon:
            asset = daemon.post("/v1/assets?name=heights.png", (folder / "heights.png").read_bytes(), 201).json["id"]
            document = {"version": 1, "world": {"from": "@a"}, "outputs": {"height": "@a"},
                        "nodes": {"a": {"op": "import", "file": f"asset:{asset}", "spacing": 10}}}
            urls = {"graph": daemon.store(document), "job": daemon.submit(document, "format=f32")}
            daemon.finish(urls["job"])
        shutil.copytree(daemon.data, folder / "data")
    return urls


def store_eroded_land(folder):
    """As a project with a frozen node and a file of strokes, and as a bake. Each must go on giving these heights."""
    strokes = [{"tool": "raise", "radius": 300, "amount": 90, "points": [[-400, 0], [300, 200]]}]
    nodes = {"hills": {"op": "noise", "wavelength": 1200, "amplitude": 200},
             "worn": {"op": "erode", "input": "@hills"},
             "drawn": {"op": "sculpt", "input": "@hills", "file": "strokes.json"}}
    document = {"version": 1, "world": {"size": 2000, "resolution": 24}, "nodes": nodes,
                "outputs": {"height": "@worn", "drawn": "@drawn"}}
    (folder / "strokes.json").write_text(json.dumps(strokes) + "\n")
    (folder / "eroded.json").write_text(json.dumps(document) + "\n")
    terrainc("bake", "eroded.json", "-o", "baked", cwd=folder)
    terrainc("eroded.json", "--format", "f32", "-o", "eroded/", cwd=folder)
    with tempfile.TemporaryDirectory() as work:
        shutil.copy(folder / "strokes.json", work)
        terrainc(folder / "eroded.json", "--select", "@worn", "-o", "worn.frozen", cwd=work)
        nodes["worn"]["frozen"] = "worn.frozen"
        Path(work, "eroded.json").write_text(json.dumps(document))
        terrainc("pack", "eroded.json", "-o", folder / "eroded.terrain", cwd=work)


def store_samples():
    """Those that a release has stored stay as they are."""
    folder = STORED / terrainc("--version").stdout.decode().split()[-1]
    if folder.exists():
        return
    folder.mkdir(parents=True)
    shutil.copy(HERE / "graph.json", folder)
    for output in "heights.f32", "heights.png":
        terrainc("graph.json", "-o", output, cwd=folder)
    terrainc("graph.json", "--tiles", "2x1", "-o", "tiles/", cwd=folder)
    store_eroded_land(folder)
    (folder / "urls.json").write_text(json.dumps(store_data_folder(folder), indent=2) + "\n")


if __name__ == "__main__":
    describe_abi(ABI)
    NAMES.write_text("".join(f"{name}\n" for name in sorted(names())))
    store_samples()
