import os
import unittest
from dataclasses import dataclass

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from openenv.core.generic_client import GenericEnvClient

URL = os.environ["BROWNOUT_URL"]
TIERS = {"warmup": 10, "single_fault": 15, "cascade": 20, "multi_cascade": 25, "adversarial": 30}


def blocking(client):
    return client.sync() if hasattr(client, "sync") else client


class GenericClient(unittest.TestCase):
    def test_restarts_what_monitoring_shows_as_crashed(self):
        with blocking(GenericEnvClient(base_url=URL)) as env:
            health = env.reset(task_id="warmup_process_crash", seed=7).observation["service_health"]
            [crashed] = [name for name in health if health[name]["status"] == "crashed"]
            with self.assertRaisesRegex(RuntimeError, "VALIDATION_ERROR"):
                env.step({"cmd": "ls"})
            result = env.step({"command": f"restart_service {crashed}"})
            self.assertTrue(result.done)
            self.assertGreater(result.reward, 0)
            self.assertTrue(env.state()["is_resolved"])


# These have no defaults, so a missing field fails, and so does one too many.
@dataclass
class Observation:
    alert: str
    scenario_id: str
    task_id: str
    command_output: str
    service_health: dict
    step_number: int
    max_steps: int
    phase: str
    history: list
    feedback: str
    cascade_triggered: bool
    cascade_alert: str
    metadata: dict


@dataclass
class State:
    episode_id: str
    step_count: int
    scenario_id: str
    task_id: str
    difficulty: float
    root_cause_service: str
    root_cause_description: str
    correct_fix: str
    is_resolved: bool
    cumulative_reward: float
    steps_taken: int
    cascade_triggered: bool
    cascade_resolved: bool
    primary_fix_applied: bool
    judge_persona: str
    tier: int
    curriculum_stats: dict
    current_phase: str
    phases_visited: list
    investigated_services: list
    fixes_attempted: list


class CloudSreClient(EnvClient):
    def _step_payload(self, action):
        return {"command": action}

    def _parse_result(self, payload):
        return StepResult(Observation(**payload["observation"]), payload["reward"], payload["done"])

    def _parse_state(self, payload):
        return State(**payload)


class TypedClient(unittest.TestCase):
    def test_solves_every_tier_with_the_fix_that_the_server_reveals(self):
        with blocking(CloudSreClient(base_url=URL)) as env:
            for tier, max_steps in TIERS.items():
                with self.subTest(tier):
                    result = env.reset(task_id=tier, seed=2)
                    self.assertEqual((result.observation.task_id, result.observation.max_steps), (tier, max_steps))
                    commands = iter(env.state().correct_fix.splitlines())
                    while not result.done:
                        result = env.step(next(commands, "sleep 20"))
                    self.assertTrue(env.state().is_resolved, result.observation.feedback)
