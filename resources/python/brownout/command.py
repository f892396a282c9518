"""Finds and runs the `brownout` command."""

import json
import os
import shlex
import shutil
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname


class BrownoutError(RuntimeError):
    """Brownout refused a request, or could not be reached."""


def _source_folder() -> Path:
    """Where pip installed this package from, or else where it lies."""
    for package in metadata.distributions(name="brownout"):
        if origin := package.read_text("direct_url.json"):
            return Path(url2pathname(urlparse(json.loads(origin)["url"]).path))
    return Path(__file__).parents[1]


def brownout_command() -> list[str]:
    if given := os.environ.get("BROWNOUT_COMMAND"):
        return shlex.split(given)
    script = (_source_folder() / "../../bin/brownout.js").resolve()
    if script.is_file() and (node := shutil.which("node")):
        return [node, str(script)]
    if installed := shutil.which("brownout"):
        return [installed]
    raise BrownoutError("Cannot find the brownout command. Put it on the PATH, or set BROWNOUT_COMMAND.")


def environment_for(home: Path | None) -> dict[str, str]:
    return {**os.environ, **({"BROWNOUT_HOME": str(home)} if home else {})}


def run_brownout(*arguments: str, home: Path | None = None) -> str:
    line = [*brownout_command(), *arguments]
    done = subprocess.run(line, env=environment_for(home), capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise BrownoutError(done.stderr.strip())
    return done.stdout


def report_from(*arguments: str, home: Path | None = None) -> Any:
    """Gives what the command prints with `--json`."""
    return json.loads(run_brownout(*arguments, "--json", home=home))
