#!/usr/bin/python3
"""Loads a terraind of its own with good, bad, slow and vanishing clients, and checks every answer."""

import argparse
import collections
import json
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from harness import Daemon, built, hills, wait_until

SIDE, WINDOW, TILES = 1024, 128, 64
UPLOAD_BYTES = 1 << 18


class Clients:
    """Each method is one kind of client. Those that wait for an answer return it."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.text = json.dumps(hills(SIDE, size=40000)).encode()
        expected = built(json.loads(self.text), "--format", "f32")
        self.heights = np.frombuffer(expected, "<f4").reshape(SIDE, SIDE)
        url = daemon.store(self.text)
        self.tiles = {tile: daemon.get(tile).body for tile in (
            f"{url}/tiles/13/{4092 + i % 8}/{4092 + i // 8}.png?tile_size=128" for i in range(TILES))}

    def ask(self, method, url, body, expected):
        reply = self.daemon.ask(method, url, body, described=False)
        assert reply.status in (expected, 503), (reply.status, reply.body[:500])
        assert reply.status != 503 or reply.headers["Retry-After"]
        return reply

    def render(self, chance):
        x, y = chance.randrange(SIDE - WINDOW), chance.randrange(SIDE - WINDOW)
        reply = self.ask("POST", f"/v1/render?format=f32&window={x},{y},{WINDOW},{WINDOW}", self.text, 200)
        assert reply.status == 503 or np.array_equal(reply.floats, self.heights[y:y + WINDOW, x:x + WINDOW])
        return reply

    def tile(self, chance):
        url = chance.choice(list(self.tiles))
        reply = self.ask("GET", url, None, 200)
        assert reply.status == 503 or reply.body == self.tiles[url]
        return reply

    def health(self, _):
        return self.daemon.get("/healthz", described=False)

    def bad_graph(self, chance):
        return self.ask("POST", "/v1/render", self.text[:chance.randrange(len(self.text))], 400)

    def long_upload(self, chance):
        return self.ask("POST", "/v1/assets", chance.choice([bytes(UPLOAD_BYTES + 1),
                                                             iter([bytes(UPLOAD_BYTES)] * 2)]), 413)

    def slow(self, chance):
        with self.daemon.connect() as connection:
            for part in b"POST /v1/assets HTTP/1.1\r\n", b"Host: localhost\r\nContent-Length: 9\r\n\r\nx":
                connection.sendall(part)
                time.sleep(chance.uniform(0, 0.3))

    def vanishing(self, chance):
        with self.daemon.begin_post("/v1/render", hills(512, chance.getrandbits(32))):
            time.sleep(chance.uniform(0, 0.05))

    def keep_asking(self, seed, end):
        chance, timings = random.Random(seed), []
        mix = {self.render: 40, self.tile: 40, self.health: 4, self.bad_graph: 8, self.long_upload: 2,
               self.slow: 3, self.vanishing: 3}
        while (start := time.monotonic()) < end:
            if reply := chance.choices(list(mix), list(mix.values()))[0](chance):
                timings.append((reply.status, time.monotonic() - start))
        return timings


def run(folder, seconds, clients):
    # A short queue brings overload, and small caches are full early, so that growth would show.
    with Daemon(folder, upload_bytes=UPLOAD_BYTES, waiting_renders=clients // 4, result_cache="2M",
                memory="1G") as daemon, ThreadPoolExecutor(clients) as pool:
        crowd = Clients(daemon)
        end = time.monotonic() + seconds
        running = [pool.submit(crowd.keep_asking, seed, end) for seed in range(clients)]
        resident = []
        for tenths_left in range(9, -1, -1):
            time.sleep(max(0, end - tenths_left * seconds / 10 - time.monotonic()))
            resident.append(round(daemon.metric("process_resident_memory_bytes") / 2**20))
        timings = [timing for client in running for timing in client.result()]
        wait_until(lambda: daemon.metric("reserved_memory_bytes") <= daemon.metric("cache_bytes"))
        wait_until(lambda: not list(daemon.data.glob("v1/drafts/*")))
    median, slow = np.percentile([took for status, took in timings if status == 200], [50, 99])
    return {"requests a second": round(len(timings) / seconds), "median ms": round(median * 1000),
            "99th percentile ms": round(slow * 1000), "resident MiB": resident,
            "statuses": collections.Counter(status for status, _ in timings)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--clients", type=int, default=200)
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(run(scratch, **vars(parser.parse_args()))))
