"""Runs the degree baselines on sample folders, and prints one JSON line for each.

    degrees_peer.py PEERS_FOLDER < jobs.jsonl
"""
import json
import sys
import time
import timeit
from typing import Any

import numpy as np
import pandas as pd

sys.path.insert(0, sys.argv[1])
import logspline  # noqa: E402
import wls  # noqa: E402


def run_wls(job: dict[str, Any]) -> dict[str, Any]:
    start = time.perf_counter()
    counts, details = wls.estimate(
        job["counts"], job["design"], job["rate"], job["population"], max_degree=job["top"], details=True
    )
    return {"counts": counts.tolist(), "lambda": details["lam"], "seconds": time.perf_counter() - start}


def run_logspline(job: dict[str, Any]) -> dict[str, Any]:
    size = job["population"]
    seen = {"design": job["design"], "p": job["rate"], "n": size, "y": np.array(job["counts"])}
    mode = {"ego": job["mode"], "snowball": "seeds"}.get(job["design"], "counts")
    if mode != "counts":
        ties = pd.read_csv(job["folder"] + "/ties.csv").to_numpy()
        sampled = np.zeros(size, bool)
        sampled[pd.read_csv(job["folder"] + "/sampled.csv").to_numpy()[:, 0]] = True
        named = np.bincount(ties.ravel(), sampled[ties[:, ::-1]].ravel(), size).astype(int)
        seen.update(S=sampled, x=named, d=np.bincount(ties.ravel(), minlength=size), e=ties)
    seconds = min(timeit.repeat(lambda: logspline.estimate(seen, mode), number=1, repeat=3))
    return {"counts": logspline.estimate(seen, mode).tolist(), "seconds": seconds}


def main() -> None:
    for line in sys.stdin:
        job = json.loads(line)
        try:
            result = run_wls(job) if job["method"] == "wls" else run_logspline(job)
        except np.linalg.LinAlgError as error:
            result = {"failure": str(error)}
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
