"""`ChaosLab-v0`, for code and policies that were written for ChaosLab."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from .chaoslab_actions import ACTIONS
from .remote import Info, RemoteEnv
from .server import BrownoutError, Request, Server

Codes = NDArray[np.int32]

ROUTES = "/chaoslab/api/v1/env"
LAST_ASCII = 127


class ChaosLabEnv(RemoteEnv[Codes, np.int64]):
    metadata = {"render_modes": ["human", "ansi"], "render_fps": 4}

    def __init__(
        self,
        scenario: str = "log_analysis",
        max_obs_len: int = 4096,
        render_mode: str | None = None,
        server: Server | str | None = None,
    ) -> None:
        super().__init__(server)
        self.observation_space = Box(0, LAST_ASCII, (max_obs_len,), np.int32)
        self.action_space = Discrete(len(ACTIONS))
        self.render_mode = render_mode
        self._scenario = scenario
        self._length = max_obs_len
        self._text = ""
        self._is_open = False
        self._summary: Info = {}

    def reset_request(self, seed: int, options: Info) -> Request:
        self._scenario = options.get("scenario", self._scenario)
        # Each reset makes a new environment there, and only finished ones make room by themselves.
        if self._is_open:
            self.close()
        return Request(f"{ROUTES}/reset", {"scenario": self._scenario, "seed": seed})

    def read_reset(self, reply: Any) -> tuple[Codes, Info]:
        info = reply["info"]
        self.key = self.recorded_as = reply["env_id"]
        self._is_open = True
        self._summary = {
            **{name: info[name] for name in ("task_name", "difficulty", "max_steps")},
            "final_score": 0.0,
            "steps_used": 0,
            "completed": False,
            "episode_reward": 0.0,
            "commands_executed": [],
            "efficiency": 0.0,
        }
        shown = {name: info[name] for name in ("task_name", "instructions", "max_steps", "scenario_key")}
        return self._observe(info["instructions"]), {**shown, "action_catalog_size": len(ACTIONS)}

    def step_request(self, action: np.int64) -> Request:
        if not self.action_space.contains(action):
            raise ValueError(f"An action is a whole number from 0 to {len(ACTIONS) - 1}, not {action!r}.")
        return Request(f"{ROUTES}/{self.key}/step", {"action": ACTIONS[action]})

    def read_step(self, reply: Any) -> tuple[Codes, float, bool, bool, Info]:
        info, summary = reply["info"], self._summary
        if "error" in info:
            raise BrownoutError(info["error"])
        score, step, max_steps = info["task_score"], info["step"], info["max_steps"]
        is_solved = score >= 1
        self._is_open = not reply["done"]
        summary["commands_executed"].append(info["command"])
        summary["episode_reward"] += reply["reward"]
        efficiency = 1 - step / max_steps if reply["done"] else 0.0
        summary.update(final_score=score, steps_used=step, completed=is_solved, efficiency=efficiency)
        shown = {name: value for name, value in info.items() if name != "output_length"}
        shown["episode_reward"] = summary["episode_reward"]
        # The output is cut, so that the score and the step always fit.
        head, foot = f"$ {info['command']}\n", f"\nScore: {score:.2f}\nStep: {step}/{max_steps}"
        text = head + info["command_output"][: max(0, self._length - len(head) - len(foot))] + foot
        return self._observe(text), float(reply["reward"]), is_solved, reply["done"] and not is_solved, shown

    def close_request(self) -> Request:
        return Request(f"{ROUTES}/{self.key}", method="DELETE")

    def get_episode_summary(self) -> Info:
        return {**self._summary, "commands_executed": list(self._summary.get("commands_executed", []))}

    def render(self) -> Any:
        if self.render_mode == "human":
            print("".join(letter for letter in self._text if letter.isprintable() or letter in "\n\t"))
        return self._text if self.render_mode == "ansi" else None

    def _observe(self, text: str) -> Codes:
        self._text = text
        if self.render_mode == "human":
            self.render()
        codes = np.frombuffer(text[: self._length].ljust(self._length, "\0").encode("utf-32-le"), np.int32)
        return np.where(codes > LAST_ASCII, ord(" "), codes).astype(np.int32)
