"""OpenEnv's own server around an environment that only echoes. It prints its address as `brownout serve --json` does."""

import json
import socket

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app


class EchoAction(Action):
    command: str


class EchoObservation(Observation):
    command_output: str = ""


class Echo(Environment):
    def reset(self, seed=None, episode_id=None, **kwargs):
        return EchoObservation()

    def step(self, action, timeout_s=None, **kwargs):
        return EchoObservation(command_output=action.command, reward=0.0)

    @property
    def state(self):
        return State()


listener = socket.create_server(("127.0.0.1", 0))
# uvicorn sets this on the sockets that it opens itself. Without it, each reply waits for an acknowledgement.
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
app = create_fastapi_app(Echo, EchoAction, EchoObservation)
print(json.dumps({"url": f"http://127.0.0.1:{listener.getsockname()[1]}"}), flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])
