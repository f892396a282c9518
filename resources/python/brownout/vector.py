"""Many episodes, stepped in one round trip."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate

from .remote import Info, RemoteEnv


class BatchedEnv(VectorEnv[Any, Any, Any]):
    """Copy i gets `seed + i`. A finished copy starts again at its next step, whose action is ignored."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, envs: Sequence[RemoteEnv[Any, Any]]) -> None:
        self.envs = envs
        self.num_envs = len(envs)
        self.single_observation_space = envs[0].observation_space
        self.single_action_space = envs[0].action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._ended = [False] * self.num_envs

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        requests = [env.begin(None if seed is None else seed + i, options) for i, env in enumerate(self.envs)]
        replies = self.envs[0].server.send_all(requests)
        observations, infos = zip(*(env.read_reset(r) for env, r in zip(self.envs, replies, strict=True)), strict=True)
        self._ended = [False] * self.num_envs
        return self._stacked(observations), self._merged(infos)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        turns = list(zip(self.envs, self._ended, iterate(self.action_space, actions), strict=True))
        requests = [env.begin(None, None) if ended else env.step_request(action) for env, ended, action in turns]
        results = []
        for (env, ended, _), reply in zip(turns, self.envs[0].server.send_all(requests), strict=True):
            if ended:
                observation, info = env.read_reset(reply)
                results.append((observation, 0.0, False, False, info))
            else:
                results.append(env.read_step(reply))
        observations, rewards, terminated, truncated, infos = zip(*results, strict=True)
        self._ended = list(np.logical_or(terminated, truncated))
        stacked = self._stacked(observations)
        return stacked, np.array(rewards, np.float64), np.array(terminated), np.array(truncated), self._merged(infos)

    def close_extras(self, **kwargs: Any) -> None:
        for env in self.envs:
            env.close()

    def _stacked(self, observations: Sequence[Any]) -> Any:
        space = self.single_observation_space
        return concatenate(space, observations, create_empty_array(space, self.num_envs))

    def _merged(self, infos: Sequence[Info]) -> Info:
        merged: Info = {}
        for index, info in enumerate(infos):
            merged = self._add_info(merged, info, index)
        return merged
