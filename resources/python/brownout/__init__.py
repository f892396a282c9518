"""Brownout's on-call drills. Importing this registers the Gymnasium ids."""

from typing import Any

import gymnasium

from .chaoslab import ChaosLabEnv
from .discrete import DiscreteEnv
from .server import BrownoutError, Server
from .text import TextEnv
from .trl import DrillEnvironment

__all__ = ["BrownoutError", "ChaosLabEnv", "DiscreteEnv", "DrillEnvironment", "Server", "TextEnv"]

_ENVIRONMENTS: dict[str, Any] = {"Brownout-v0": TextEnv, "BrownoutDiscrete-v0": DiscreteEnv, "ChaosLab-v0": ChaosLabEnv}

for _id, _class in _ENVIRONMENTS.items():
    gymnasium.register(_id, entry_point=_class, vector_entry_point=_class.vector)
