#!/usr/bin/python3
"""Kills a terraind at random moments while clients store things, and checks that nothing is lost."""

import argparse
import http.client
import itertools
import json
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from harness import Daemon, built, hills

JOB_SEEDS = 4


def store_until_killed(daemon, chance, stored, jobs):
    """Notes what each acknowledged URL must hold; None once its deletion was acknowledged."""
    try:
        for count in itertools.count():
            text = json.dumps(hills(seed=chance.getrandbits(32))).encode()
            stored[daemon.store(text)] = text
            content = chance.randbytes(chance.randrange(1, 200000))
            url = "/v1/assets/" + daemon.post("/v1/assets", content, 201).json["id"]
            if chance.random() < 0.3:
                daemon.ask("DELETE", url, status=204)
                content = None
            stored[url] = content
            if count % 4 == 0:
                seed = chance.randrange(JOB_SEEDS)
                jobs[daemon.submit(hills(512, seed))] = seed
    except (OSError, http.client.HTTPException):
        return


def verify(daemon, stored):
    for url, content in stored.items():
        reply = daemon.get(url, 404 if content is None else 200)
        assert content is None or reply.body == content, url


def run(folder, kills, seed=1):
    chance = random.Random(seed)
    images = [built(hills(512, each)) for each in range(JOB_SEEDS)]
    stored, jobs = {}, {}
    with Daemon(folder, waiting_jobs=10000) as daemon, ThreadPoolExecutor(3) as pool:
        for _ in range(kills):
            fresh = {}
            clients = [pool.submit(store_until_killed, daemon, random.Random(chance.random()), fresh, jobs)
                       for _ in range(3)]
            time.sleep(chance.uniform(0.05, 0.6))
            daemon.kill()
            for client in clients:
                client.result()
            daemon.start()
            verify(daemon, fresh)
            stored |= fresh
        verify(daemon, stored)
        ends = [daemon.wait_for_job(url, "done", "failed") for url in jobs]
        for job, job_seed in zip(ends, jobs.values()):
            if job["state"] == "done":
                assert daemon.get(job["result"]["url"]).body == images[job_seed]
            else:
                assert job["attempts"] == 2 and "twice" in job["error"]["detail"], job
    return {"kills": kills, **{kind: sum(kind in url for url in stored) for kind in ("graphs", "assets")},
            "jobs": len(jobs), "jobs run again": sum(job["attempts"] == 2 for job in ends),
            "jobs killed twice": sum(job["state"] == "failed" for job in ends)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(run(scratch, **vars(parser.parse_args()))))
