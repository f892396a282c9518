"""`BrownoutDiscrete-v0`: the features and the catalogue of commands that Brownout's own learners use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from .remote import Info, RemoteEnv
from .server import Request, Server

Features = NDArray[np.float32]


class DiscreteEnv(RemoteEnv[Features, np.int64]):
    """`drills` is a drill, a tier, or several to draw from. An action that is masked runs nothing, and uses a turn."""

    def __init__(self, drills: str | Sequence[str] = "warmup", server: Server | str | None = None) -> None:
        super().__init__(server)
        spaces = self.server.send(Request("/discrete", method="GET"))
        self.feature_names: list[str] = spaces["features"]
        self.commands: list[str] = spaces["actions"]
        self.observation_space = Box(0, 1, (len(self.feature_names),), np.float32)
        self.action_space = Discrete(len(self.commands))
        self._drills = drills
        self._mask = np.zeros(len(self.commands), np.bool_)

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that `MaskablePPO` looks for."""
        return self._mask

    def reset_request(self, seed: int, options: Info) -> Request:
        drill = self.pick(options.get("drill", self._drills))
        return Request("/discrete/reset", {"task_id": drill, "seed": seed, "episode_id": self.key})

    def read_reset(self, reply: Any) -> tuple[Features, Info]:
        features, _, _, _, info = self.read_step(reply)
        return features, info

    def step_request(self, action: np.int64) -> Request:
        return Request("/discrete/step", {"action": int(action), "episode_id": self.key})

    def read_step(self, reply: Any) -> tuple[Features, float, bool, bool, Info]:
        self.recorded_as = reply["info"].pop("recorded_as")
        self._mask = np.isin(np.arange(len(self.commands)), reply["allowed"])
        info = {**reply["info"], "action_mask": self._mask.astype(np.int8)}
        features = np.array(reply["features"], np.float32)
        return features, float(reply["reward"]), reply["terminated"], reply["truncated"], info

    def close_request(self) -> Request:
        return Request("/discrete/close", {"episode_id": self.key})
