"""What the environments share. Each says what to ask and reads the reply, so a vector can send all requests at once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

import gymnasium

from .server import BrownoutError, Request, Server, server_for

if TYPE_CHECKING:
    from .vector import BatchedEnv

Observation = TypeVar("Observation")
Action = TypeVar("Action")
Info = dict[str, Any]

SEEDS = 2**32


class RemoteEnv(gymnasium.Env[Observation, Action], ABC):
    #: The latest episode's id in the history. It is no part of `info`, which equal seeds must repeat.
    recorded_as: str | None = None

    def __init__(self, server: Server | str | None) -> None:
        self.server = server_for(server)
        self.key = uuid4().hex

    @classmethod
    def vector(cls, num_envs: int, **settings: Any) -> "BatchedEnv":
        from .vector import BatchedEnv

        return BatchedEnv([cls(**settings) for _ in range(num_envs)])

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        return self.read_reset(self.server.send(self.begin(seed, options)))

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, Info]:
        return self.read_step(self.server.send(self.step_request(action)))

    def close(self) -> None:
        # The server closes idle episodes by itself, and may be gone.
        with suppress(BrownoutError):
            self.server.send(self.close_request())

    def begin(self, seed: int | None, options: Info | None) -> Request:
        """A given seed is the drill's own, so `brownout run --seed` plays the same incident."""
        super().reset(seed=seed)
        return self.reset_request(int(self.np_random.integers(SEEDS)) if seed is None else seed % SEEDS, options or {})

    def pick(self, drills: str | Sequence[str]) -> str:
        return drills if isinstance(drills, str) else drills[int(self.np_random.integers(len(drills)))]

    @abstractmethod
    def reset_request(self, seed: int, options: Info) -> Request: ...

    @abstractmethod
    def read_reset(self, reply: Any) -> tuple[Observation, Info]: ...

    @abstractmethod
    def step_request(self, action: Action) -> Request: ...

    @abstractmethod
    def read_step(self, reply: Any) -> tuple[Observation, float, bool, bool, Info]: ...

    @abstractmethod
    def close_request(self) -> Request: ...
