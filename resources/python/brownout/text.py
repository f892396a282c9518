"""`Brownout-v0`: command lines in, and text out, as the `llm` agent plays."""

import string
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text

from .remote import Info, RemoteEnv
from .server import Request, Server

LONGEST_COMMAND = 64 * 1024
LONGEST_SAMPLE = 80
LONGEST_OBSERVATION = 1024 * 1024
TERMS = ("reward", "max_steps", "max_output", "auto_resolve", "player")


class AnyText(Text):
    """Holds any characters. It samples only a few plain ones."""

    def __init__(self, max_length: int) -> None:
        super().__init__(LONGEST_SAMPLE, min_length=0, charset=string.ascii_lowercase + " ")
        self._longest = max_length

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self._longest


class TextEnv(RemoteEnv[str, str]):
    """
    `drills` is a drill, a tier, or several to draw from. `terms` are OpenEnv's reset keys, such as `reward`, `max_steps`
    and `auto_resolve`. The options of `reset` override both, with `drill` for the first.
    """

    def __init__(
        self, drills: str | Sequence[str] = "warmup", server: Server | str | None = None, **terms: Any
    ) -> None:
        if unknown := terms.keys() - TERMS:
            raise TypeError(
                f"There is no argument {', '.join(sorted(unknown))}. There are: drills, {', '.join(TERMS)}."
            )
        super().__init__(server)
        self.observation_space = AnyText(LONGEST_OBSERVATION)
        self.action_space = AnyText(LONGEST_COMMAND)
        self._drills = drills
        self._terms = {"auto_resolve": False, "player": "gymnasium client", **terms}

    def reset_request(self, seed: int, options: Info) -> Request:
        drill = self.pick(options.get("drill", self._drills))
        return Request("/reset", {**self._terms, **options, "task_id": drill, "seed": seed, "episode_id": self.key})

    def read_reset(self, reply: Any) -> tuple[str, Info]:
        metadata = reply["observation"]["metadata"]
        self.recorded_as = metadata["recorded_as"]
        return metadata["text"], {"system_prompt": metadata["system_prompt"]}

    def step_request(self, action: str) -> Request:
        return Request("/step", {"action": {"command": action}, "episode_id": self.key})

    def read_step(self, reply: Any) -> tuple[str, float, bool, bool, Info]:
        metadata = reply["observation"]["metadata"]
        info = {"exit_code": metadata["exit_code"], **metadata.get("result", {})}
        truncated = info.pop("truncated", False)
        return metadata["text"], float(reply["reward"]), reply["done"] and not truncated, truncated, info

    def resolve(self) -> tuple[str, float, bool, bool, Info]:
        """Ends the episode and scores it as it stands, wherever the terminal is."""
        return self.read_step(self.server.send(Request("/resolve", {"episode_id": self.key})))

    def close_request(self) -> Request:
        return Request("/close", {"episode_id": self.key})
