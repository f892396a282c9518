"""One worker's share of a run on a cluster. It plays into a history of its own, and hands that back as a bundle."""

import pkgutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .command import report_from, run_brownout
from .server import Server
from .text import TextEnv

#: Gets all the observations of the episode so far, the system prompt first. Gives a command line, or None to resolve.
Policy = Callable[[Sequence[str]], str | None]


@dataclass(frozen=True)
class Shard:
    drill: str
    seeds: Sequence[int]
    #: One of Brownout's own agents, or else a `Policy` as `module:function`.
    agent: str | None
    policy: str | None


class Played(NamedTuple):
    results: list[dict[str, Any]]
    bundle: bytes


def _evaluate(shard: Shard, agent: str, home: Path) -> list[dict[str, Any]]:
    seeds = ",".join(map(str, shard.seeds))
    line = ["eval", f"--agent={agent}", f"--drills={shard.drill}", f"--seeds={seeds}", "--threads=1"]
    return list(report_from(*line, home=home)["results"])


def _roll_out(env: TextEnv, policy: Policy, seed: int) -> dict[str, Any]:
    page, info = env.reset(seed=seed)
    seen = [info["system_prompt"], page]
    while "outcome" not in info:
        command = policy(seen)
        text, _, _, _, info = env.resolve() if command is None else env.step(command)
        seen.append(text)
    return {**info, "episode": env.recorded_as}


def _roll_out_all(shard: Shard, name: str, home: Path) -> list[dict[str, Any]]:
    policy = pkgutil.resolve_name(name)
    with closing(Server(home=home)) as server:
        env = TextEnv(shard.drill, server, player=name)
        return [_roll_out(env, policy, seed) for seed in shard.seeds]


def play(shard: Shard) -> Played:
    with tempfile.TemporaryDirectory(prefix="brownout-") as folder:
        home, bundle = Path(folder), Path(folder, "shard.brownout")
        rows = _evaluate(shard, shard.agent, home) if shard.agent else _roll_out_all(shard, shard.policy or "", home)
        results = [{name: row[name] for name in ("episode", "drill", "seed", "outcome", "score")} for row in rows]
        ids = [result["episode"] for result in results if result["episode"]]
        run_brownout("export", *ids, "--format=bundle", f"--output={bundle}", home=home)
        return Played(results, bundle.read_bytes())
