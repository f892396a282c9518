"""Starts Ray on this machine alone."""

import os
import secrets
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch


@contextmanager
def local_ray(workers: int | None) -> Generator[None, None, None]:
    """Left to itself, Ray listens on the network, and asks the clouds' metadata services where it runs."""
    # The second is read on import, and keeps Ray on loopback on every system.
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
    import ray

    real_home = {"HOME": str(Path.home()), "USERPROFILE": str(Path.home())}
    with tempfile.TemporaryDirectory(prefix="brownout-") as home:
        # Only a file of this name in its home stops the asking. Workers get the real home back.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        with patch.dict(os.environ, dict.fromkeys(real_home, home)):
            settings = {"include_dashboard": False, "log_to_driver": False, "runtime_env": {"env_vars": real_home}}
            ray.init("local", num_cpus=workers, **settings)
        try:
            yield
        finally:
            ray.shutdown()
