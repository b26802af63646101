"""Who may ask, and which files a graph may read."""

import os
import subprocess
from urllib.parse import quote

import pytest
from harness import BUILD, Daemon, hills
from support.terrain import graph

SECRET = "31337"
TOKEN = "correct-horse-battery"


def grid(value):
    return "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 500\n" + f"{value} {value}\n" * 2


def importing(name):
    return graph({"dem": {"op": "import", "file": name}}, resolution=2)


@pytest.fixture(scope="module")
def fenced(tmp_path_factory):
    root = tmp_path_factory.mktemp("fenced")
    files = root / "files"
    (files / "sub").mkdir(parents=True)
    (root / "files-beside").mkdir()
    for path in root / "secret.asc", root / "files-beside/secret.asc":
        path.write_text(grid(SECRET))
    (root / "secret.json").write_text(
        '{"nodes": {"a": {"op": "constant", "value": %s}}, "outputs": {"out": "@a"}}' % SECRET)
    (files / "dem.asc").write_text(grid(7))
    (files / "damaged.asc").write_text(grid("word" + SECRET))
    (files / "damaged.json").write_text("word" + SECRET)
    (files / "escape.json").write_text(
        '{"nodes": {"a": {"op": "import", "file": "../secret.asc"}}, "outputs": {"out": "@a"}}')
    (files / "inner.asc").symlink_to("dem.asc")
    (files / "outer.asc").symlink_to(root / "secret.asc")
    (files / "outer.json").symlink_to(root / "secret.json")
    (files / "up").symlink_to(root)
    os.mkfifo(files / "pipe.asc")
    with Daemon(root, "--files", files) as running:
        running.root = root
        yield running


@pytest.mark.parametrize("name", ["dem.asc", "sub/../dem.asc", "inner.asc", "{root}/files/dem.asc"])
def test_files_under_the_folder_are_read(fenced, name):
    assert (fenced.post("/v1/render?format=f32", importing(name.format(root=fenced.root))).floats == 7).all()


@pytest.mark.parametrize("way", ["setting", "parameter", "query"])
@pytest.mark.parametrize("name", [
    "../secret.asc", "sub/../../secret.asc", "{root}/secret.asc", "../files-beside/secret.asc", "outer.asc",
    "up/secret.asc", "pipe.asc", "sub", "asset:../../../secret.asc", "asset:" + "0" * 64, "damaged.asc"])
def test_no_other_file_is_read_or_quoted(fenced, way, name):
    name = name.format(root=fenced.root)
    document = {**importing(name if way == "setting" else "$file"),
                "params": {"file": name if way == "parameter" else "dem.asc"}}
    query = "&set.file=" + quote(name) if way == "query" else ""
    text = fenced.post("/v1/render?format=f32" + query, document, 400).body.decode().replace(name, "")
    assert SECRET not in text and str(fenced.root) not in text


@pytest.mark.parametrize("name", ["../secret.json", "{root}/secret.json", "outer.json", "pipe.asc",
                                  "escape.json", "damaged.json"])
def test_subgraph_files_are_fenced_too(fenced, name):
    document = {**graph({"a": {"op": "mine"}}), "subgraphs": {"mine": name.format(root=fenced.root)}}
    assert SECRET not in fenced.post("/v1/render?format=f32", document, 400).body.decode()


def test_a_refusal_does_not_tell_whether_a_file_exists(fenced):
    there, absent = (fenced.post("/v1/check", importing(f"../{name}.asc"), 400).detail.replace(name, "")
                     for name in ("secret", "absent"))
    assert there == absent


def test_a_changed_file_changes_the_render(fenced):
    for value in 1, 22:
        (fenced.root / "files/changing.asc").write_text(grid(value))
        assert (fenced.post("/v1/render?format=f32", importing("changing.asc")).floats == value).all()


def test_a_link_that_turns_outwards_is_refused_though_the_render_is_kept(fenced):
    link = fenced.root / "files/turning.asc"
    for target, status in ("dem.asc", 200), ("../secret.asc", 400):
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        fenced.post("/v1/render?format=f32", importing("turning.asc"), status)


def test_requests_that_share_a_file_keep_their_own_options(fenced):
    document = {**graph({"dem": {"op": "import", "file": "dem.asc"},
                         "raised": {"op": "add", "a": "@dem", "b": "$lift"}}), "params": {"lift": 0}}
    for lift, side in (1, 2), (2, 2), (1, 4), (1, 2):
        heights = fenced.post(f"/v1/render?format=f32&set.lift={lift}&resolution={side}", document).floats
        assert heights.shape == (side, side) and (heights == 7 + lift).all()


def test_without_a_folder_only_assets_are_read(daemon, fenced):
    daemon.post("/v1/render", importing(str(fenced.root / "files/dem.asc")), 400)
    for query in "?name=" + quote('Höhe "1".asc'), "":
        asset = daemon.post("/v1/assets" + query, grid(9).encode(), 201).json
        assert (daemon.post("/v1/render?format=f32", importing(asset["file"])).floats == 9).all()
        download = daemon.get("/v1/assets/" + asset["id"])
        assert download.body == grid(9).encode()
        assert f'filename="{quote(asset["name"])}"' in download.headers["Content-Disposition"]
        daemon.ask("DELETE", "/v1/assets/" + asset["id"], status=204)
        daemon.post("/v1/render?format=f32", importing(asset["file"]), 400)


@pytest.mark.parametrize("name", ["../x.asc", "a/b.asc", "..", "a\r\nb", "x" * 300, ""])
def test_an_asset_name_is_only_a_name(daemon, name):
    daemon.post("/v1/assets?name=" + quote(name), b"1", 400)


@pytest.mark.parametrize("host, status", [
    ("localhost", 200), ("LOCALHOST:1", 200), ("[::1]:80", 200), ("rebound.example", 403),
    ("localhost.rebound.example", 403), ("localhost:1@rebound.example", 403),
    ("192.0.2.1", 403), ("[::1", 403)])
def test_host_header(daemon, host, status):
    daemon.get("/v1/ops/noise", status, headers={"Host": host})


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_page_may_read_only_tiles(daemon, origin):
    url, foreign = daemon.store(hills()), {"Origin": origin}
    for method, path in [("POST", "/v1/render"), ("GET", url), ("GET", url + "/render"), ("DELETE", url)]:
        refusal = daemon.ask(method, path, hills() if method == "POST" else None, 403, foreign)
        assert "Access-Control-Allow-Origin" not in refusal.headers
    for path in "/tile.json", "/tiles/0/0/0.png":
        assert daemon.get(url + path, headers=foreign).headers["Access-Control-Allow-Origin"] == "*"
    daemon.get(url + "/tiles/0/0/0.png?set.peak=1", 400, headers=foreign)
    daemon.post("/v1/render", hills(), headers={"Origin": f"http://127.0.0.1:{daemon.port}"})


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    root = tmp_path_factory.mktemp("guarded")
    (root / "token").write_bytes(f"\ufeff{TOKEN} \r\n".encode())
    with Daemon(root, "--token-file", root / "token", "--allow-origin", "https://app.example/",
                "--public-url", "https://maps.example/terrain/") as running:
        running.headers = {"Authorization": "Bearer " + TOKEN}
        yield running


NO_TOKEN = {"Authorization": ""}


@pytest.mark.parametrize("sent", ["", "Bearer ", "Bearer " + TOKEN[:-1], "Bearer " + TOKEN + "x", TOKEN])
def test_the_token_is_required(guarded, sent):
    wrong = {"Authorization": sent}
    assert guarded.post("/v1/render", hills(), 401, headers=wrong).headers["WWW-Authenticate"] == "Bearer"
    guarded.get("/metrics", 401, headers=wrong)
    guarded.get("/healthz", headers=wrong)
    guarded.get("/", headers=wrong)


def behind_proxy(url):
    assert url.startswith("https://maps.example/terrain/v1/")
    return url.removeprefix("https://maps.example/terrain")


def test_a_key_opens_one_graphs_tiles_and_nothing_else(guarded):
    url, key = behind_proxy(guarded.post("/v1/graphs", hills(), 201).json["tilejson"]).split("/tile.json")
    template = guarded.get(url + "/tile.json" + key, headers=NO_TOKEN).json["tiles"][0]
    guarded.get(behind_proxy(template).format(z=0, x=0, y=0), headers=NO_TOKEN)
    for path in url, url + "/render", guarded.store(hills(seed=1)) + "/tile.json", "/v1/jobs/" + url[-64:]:
        guarded.get(path + key, 401, headers=NO_TOKEN)
    guarded.ask("DELETE", url + key, None, 401, NO_TOKEN)
    assert key[5:] not in guarded.log.read_text() and TOKEN not in template


def test_a_jobs_links_need_no_token_but_cannot_delete_it(guarded):
    url = guarded.submit(hills())
    job = guarded.wait_for_job(url, "done")
    for link in job["events"], job["result"]["url"]:
        guarded.get(behind_proxy(link), headers=NO_TOKEN)
    guarded.ask("DELETE", url + "?" + job["events"].split("?")[1], None, 401, NO_TOKEN)


def test_named_origins_and_the_public_name_are_allowed(guarded):
    asking = {**NO_TOKEN, "Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    preflight = guarded.ask("OPTIONS", "/v1/render", None, 204, asking, described=False)
    assert preflight.headers["Access-Control-Allow-Origin"] == "https://app.example"
    guarded.ask("OPTIONS", "/v1/render", None, 403, {**asking, "Origin": "https://app.example.net"})
    guarded.post("/v1/render", hills(), headers={"Origin": "https://maps.example", "Host": "maps.example"})


def test_a_path_cannot_forge_log_lines(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.get("/a%0Aforged%1B%5B0m", 404)
        daemon.get("/../token", 404)
    lines = daemon.log.read_text().splitlines()
    assert len(lines) == 3 and any(" GET /a%0Aforged%1B%5B0m 404 " in line for line in lines)


@pytest.mark.parametrize("options, named", [
    (["--host", "0.0.0.0"], "--token-file"), (["--token-file", os.devnull], "token"),
    (["--port", "x"], "port"), (["--limit", "nodes=0"], "nodes"), (["--files", "absent"], "absent"),
    (["--allow-origin", "*"], "URL")])
def test_bad_options_stop_the_start(tmp_path, options, named):
    done = subprocess.run([BUILD / "bin/terraind", "--port", "0", "--data", "data", *options], cwd=tmp_path,
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and named in done.stderr
