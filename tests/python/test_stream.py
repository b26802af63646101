"""The stream gives the library's ground, in arrays and handles that are safe to keep."""

import gc
import json
import math
import os
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import terrain
from numpy.testing import assert_allclose, assert_array_equal
from terrain import _stream

HILLS = terrain.noise(wavelength=700, amplitude=90)
WORLD = terrain.Graph({"height": HILLS, "double": HILLS * 2, "color": terrain.biome_color(HILLS),
                       "plane": terrain.expression(formula="x / 4 + y / 2"), "rocks": terrain.scatter(spacing=30)})


def loaded(**options):
    stream = terrain.Stream(WORLD, **{"spacing": 2, "radius": 300, **options})
    stream.focus(0, 0)
    stream.wait()
    return stream


def test_chunks_have_the_graphs_values_and_outlive_their_stream():
    with loaded(outputs=["color", "double", "color"]) as stream:
        first = stream.poll()
        stream.focus(1e5, 0)
        stream.wait()
        second = stream.poll()
        assert set(second.removed) == set(first.added) and set(stream.chunks) == set(second.added)
    assert first.is_complete and not first.failure and {chunk.level for chunk in first.added} == {0, 1}
    for chunk in first.added[::9]:
        expected = WORLD.evaluate(["height", "double", "color"], window=(0, 0, 33, 33),
                                  lattice=(chunk.x, chunk.y, chunk.spacing, chunk.spacing))
        for name, array in {"height": chunk.heights, **chunk.outputs}.items():
            assert_array_equal(array[1:-1, 1:-1], expected[name][1:-1, 1:-1])
        assert_array_equal(chunk.vertices["position"][:, 2], chunk.heights.flat)
        a, b, c = chunk.vertices["position"][chunk.triangles].swapaxes(0, 1)
        assert np.cross(b - a, c - a)[:, 2].sum() / 2 == (32 * chunk.spacing) ** 2


def test_queries_and_objects_lie_on_a_plane():
    stream = loaded(select="plane", objects="rocks")
    up = np.array([-0.25, -0.5, 1]) / math.hypot(0.25, 0.5, 1)
    assert stream.height(np.float32(3), np.int64(5)) == 3.25
    assert_allclose(stream.normal(3, 5), up, 1e-6)
    assert stream.raycast((0, 0, 10), np.array([0, 7, 0])) == pytest.approx(20)
    assert np.isnan([stream.height(1e6, 0), *stream.normal(1e6, 0), stream.raycast((0, 0, 10), (0, 0, 1))]).all()
    chunks = stream.poll().added
    x, y, z = np.concatenate([chunk.objects["position"] + (chunk.x, chunk.y, 0) for chunk in chunks]).T
    assert len(z) > 100
    assert_allclose(z, x / 4 + y / 2, atol=1e-3)


def test_edits_wrap_with_the_map():
    graph = terrain.Graph({"height": terrain.constant()}, size=256, resolution=64, world={"wrap": "both"})
    stream = terrain.Stream(graph, spacing=2, radius=300)
    stream.focus(0, 0)
    stream.wait()
    stream.add_crater(128, 1024, radius=10, depth=4)
    stream.wait()
    assert [stream.height(x, 0) for x in (-128, 0, 128)] == [-4, 0, -4]


def test_edits_are_saved_and_loaded():
    edited, other = loaded(), loaded()
    before = edited.height(100, 0)
    edited.add_crater(100, 0, radius=10, depth=4)
    edited.add_pad(-50, 20, radius=12, height=7, bank=5)
    assert json.loads(edited.save_edits())["edits"][1] == dict(kind="pad", x=-50, y=20, radius=12, height=7, bank=5)
    other.load_edits(edited.save_edits())
    other.wait()
    assert (other.height(100, 0), other.height(-50, 20)) == (pytest.approx(before - 4), 7)
    other.load_edits(None)
    other.wait()
    assert other.height(100, 0) == before


@pytest.mark.parametrize("options, message", [
    ({"spacing": 0}, "spacing is 0"), ({"memory": 1000}, "one viewer needs"), ({"threads": -1}, "threads"),
    ({"outputs": "rocks"}, "fields or colours"), ({"outputs": ["colour"]}, "colour"), ({"select": "color"}, "a field")])
def test_bad_options_are_named(options, message):
    with pytest.raises(terrain.InputError, match=message):
        loaded(**options)


def test_a_bad_viewer_is_reported_and_stops_no_other():
    stream = loaded()
    stream.focus_all([(5000, 0), (1e12, 0)])
    with pytest.raises(terrain.InputError, match="viewer"):
        stream.wait()
    assert "viewer" in str(stream.poll().failure) and not math.isnan(stream.height(5000, 0))


def test_an_interrupted_poll_loses_nothing(monkeypatch):
    stream = loaded()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(_stream, "copied_chunk", lambda *_: 1 / 0)
        stream.poll()
    assert len(stream.poll().added) == len(loaded().poll().added) > 0


def test_the_context_lives_as_long_as_the_stream():
    with terrain.Context(threads=2) as context:
        stream, handle = loaded(context=context), weakref.ref(context._open())
    stream.focus(9000, 0)
    stream.wait()
    assert handle() and not math.isnan(stream.height(9000, 0))
    stream.cycle = stream
    del stream
    gc.collect()
    gc.collect()
    assert not handle()


def test_closing_is_safe_while_other_threads_use_it():
    def use():
        with pytest.raises(terrain.InputError, match="closed"):
            while True:
                stream.poll()
                stream.height(0, 0)

    with ThreadPoolExecutor(2) as pool, loaded() as stream:
        users = [pool.submit(use) for _ in range(2)]
        stream.focus(3000, 0)
        stream.wait()
    for user in users:
        user.result()


def test_a_forked_child_is_refused():
    stream = loaded()
    if not (child := os.fork()):
        try:
            stream.poll()
        except terrain.InputError:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_ctrl_c_ends_a_wait():
    """The timer is a Python thread, so it also shows that the GIL is free."""
    code = """import os, signal, terrain, threading, weakref
stream = terrain.Stream(terrain.Graph(terrain.erode(terrain.noise()), resolution=2048), spacing=1, radius=9000)
stream.focus(0, 0)
threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    stream.wait()
except KeyboardInterrupt:
    print(stream.poll().is_complete)
    handle = weakref.ref(stream._open())
    stream.close()
print(handle())"""
    assert subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, check=True).stdout == b"False\nNone\n"
