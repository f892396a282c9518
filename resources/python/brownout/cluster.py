"""Spreads an evaluation or rollouts over a Ray cluster, and merges the episodes into this machine's history."""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from statistics import fmean
from typing import Any

from .command import BrownoutError, report_from, run_brownout
from .local_ray import local_ray
from .shards import Shard, play

SEEDS_PER_SHARD = 20
MOST_SEEDS = 10_000
#: How often a shard is played again after its worker was lost.
RETRIES = 3


def parse_seeds(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(-\d+)?(,\d+(-\d+)?)*", text):
        raise argparse.ArgumentTypeError("write seeds like 1-5 or 3,7,10-12")
    ends = [part.split("-") for part in text.split(",")]
    ranges = [range(int(each[0]), int(each[-1]) + 1) for each in ends]
    if not all(ranges) or sum(each.stop - each.start for each in ranges) > MOST_SEEDS:
        raise argparse.ArgumentTypeError(f"a range must rise, and the limit is {MOST_SEEDS} seeds")
    return list(dict.fromkeys(seed for each in ranges for seed in each))


def drills_named(names: Sequence[str]) -> list[str]:
    """`all` and a fleet's name stand for their drills."""
    library = report_from("drills")
    groups = ([drill["id"] for drill in library if name in ("all", drill["fleet"])] or [name] for name in names)
    return list(dict.fromkeys(drill for group in groups for drill in group))


def spread(shards: Sequence[Shard], address: str | None) -> list[dict[str, Any]]:
    """Each shard is imported as it comes, so a failure loses only those that are under way."""
    import ray

    if address:
        ray.init(address, log_to_driver=False)
    task = ray.remote(max_retries=RETRIES)(play)
    waiting = [task.remote(shard) for shard in shards]
    results = []
    with tempfile.TemporaryDirectory(prefix="brownout-") as folder:
        bundle = Path(folder, "shard.brownout")
        while waiting:
            [done], waiting = ray.wait(waiting)
            try:
                played = ray.get(done)
            except ray.exceptions.RayError as error:
                cause = getattr(error, "cause", None)
                raise BrownoutError(cause if isinstance(cause, BrownoutError) else error) from error
            bundle.write_bytes(played.bundle)
            run_brownout("import", str(bundle))
            results += played.results
    return sorted(results, key=lambda result: (result["drill"], result["seed"]))


def report_of(results: Sequence[dict[str, Any]]) -> dict[str, Any]:
    scores = [result["score"] for result in results if result["score"] is not None]
    return {
        "episodes": len(results),
        "solved": sum(result["outcome"] == "solved" for result in results),
        "unscored": len(results) - len(scores),
        "meanScore": fmean(scores) if scores else None,
        "results": results,
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="brownout-ray", description=__doc__)
    player = parser.add_mutually_exclusive_group(required=True)
    player.add_argument("--agent", help="evaluate one of Brownout's agents")
    player.add_argument("--policy", metavar="MODULE:FUNCTION", help="roll out a function of your own")
    parser.add_argument("--drills", default="all", help='ids, fleets or "all"')
    parser.add_argument("--seeds", type=parse_seeds, default="1-5", help="such as 1-20 or 3,7")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--address", help="of the cluster; by default RAY_ADDRESS, or else a local one is started")
    place.add_argument("--workers", type=int, help="start a local cluster of this many")
    parser.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    address = None if given.workers else given.address or os.environ.get("RAY_ADDRESS")
    chunks = [given.seeds[start : start + SEEDS_PER_SHARD] for start in range(0, len(given.seeds), SEEDS_PER_SHARD)]
    try:
        drills = drills_named(given.drills.split(","))
        shards = [Shard(drill, seeds, given.agent, given.policy) for drill in drills for seeds in chunks]
        # Ray prints news of a lost worker, which must not get into the report.
        with redirect_stdout(sys.stderr), nullcontext() if address else local_ray(given.workers):
            report = report_of(spread(shards, address))
    except (BrownoutError, ConnectionError) as error:
        sys.exit(f"brownout-ray: {error}")
    mean = "-" if report["meanScore"] is None else f"{report['meanScore']:.1f}"
    summary = (
        f"{report['episodes']} episodes, {report['solved']} solved, {report['unscored']} unscored, mean score {mean}"
    )
    print(json.dumps(report, indent=2) if given.json else summary)
