"""Restarts the worker. The first process to ask for an action dies instead, as a lost machine would."""

import os
from pathlib import Path


def act(seen):
    died = Path(os.environ["BROWNOUT_HOME"], "died")
    if not died.exists():
        died.touch()
        os._exit(1)
    return "sudo systemctl restart worker" if len(seen) == 2 else None
