"""A drill as TRL's `GRPOTrainer` wants it. Each public method but `reset` and `get_reward` becomes a tool."""

from typing import Any

from .remote import Info
from .text import TextEnv


class DrillEnvironment:
    """Pass the class as `environment_factory`. The dataset's columns `drill` and `seed` choose each incident."""

    def __init__(self) -> None:
        self._env = TextEnv(player="trl client")
        self._result: Info | None = None

    def reset(self, drill: str = "warmup", seed: int = 1, **_row: Any) -> str:
        page, info = self._env.reset(seed=seed, options={"drill": drill})
        self._result = None
        return f"\n\n{info['system_prompt']}\n\n{page}"

    def run(self, reason: str, command: str) -> str:
        """Types one command line into your terminal, and returns what it printed.

        Args:
            reason: One sentence on why.
            command: The command line.
        """
        if self._result:
            return "The drill is over."
        text, _, terminated, truncated, info = self._env.step(command)
        if terminated or truncated:
            self._result = info
        return text

    def get_reward(self) -> float:
        """The score over 100. An episode that the model left open is scored as it stands, and an unscored one is NaN."""
        self._result = self._result or self._env.resolve()[-1]
        return float("nan") if self._result["score"] is None else float(self._result["score"]) / 100
