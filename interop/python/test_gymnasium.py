import unittest
from unittest.mock import patch

import brownout
import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

IDS = ("Brownout-v0", "BrownoutDiscrete-v0", "ChaosLab-v0")


class Environments(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        # The environments share one server for as long as one of them lives.
        cls.server = brownout.TextEnv().server

    def test_check_env(self):
        for name in IDS:
            with self.subTest(name), gymnasium.make(name) as env:
                check_env(env.unwrapped)

    def test_the_rewards_of_a_solved_drill_add_up_to_its_score(self):
        env = gymnasium.make("Brownout-v0", drills="warmup_process_crash")
        page, _ = env.reset(seed=3)
        self.assertNotIn("warmup_process_crash", page)
        steps = [env.step(line) for line in ("sudo systemctl restart worker", "incident resolve")]
        *_, terminated, truncated, info = steps[-1]
        self.assertEqual((terminated, truncated, info["outcome"]), (True, False, "solved"))
        self.assertAlmostEqual(sum(step[1] for step in steps), info["score"] / 100)

    def test_a_limit_truncates(self):
        env = gymnasium.make("Brownout-v0", max_steps=1)
        env.reset(seed=1)
        self.assertEqual(env.step("echo é")[2:4], (False, True))
        with self.assertRaisesRegex(brownout.BrownoutError, "over"):
            env.step("ls")

    def test_a_vector_gives_what_single_copies_do_in_one_round_trip(self):
        for name in IDS:
            with self.subTest(name):
                batched = gymnasium.make_vec(name, 3)
                single = gymnasium.make_vec(name, 3, vectorization_mode="sync")
                np.testing.assert_equal(batched.reset(seed=5)[0], single.reset(seed=5)[0])
                batched.action_space.seed(1)
                for _ in range(12):
                    actions = batched.action_space.sample()
                    with patch.object(self.server, "send", wraps=self.server.send) as send:
                        result = batched.step(actions)
                    self.assertEqual(send.call_count, 1)
                    np.testing.assert_equal(result[:4], single.step(actions)[:4])

    def test_the_class_for_trl_scores_an_episode_that_was_left_open(self):
        env = brownout.DrillEnvironment()
        env.reset(drill="warmup_process_crash", seed=3, prompt="ignored")
        env.run("It has crashed.", "sudo systemctl restart worker")
        self.assertGreaterEqual(env.get_reward(), 0.5)

    def test_mistakes_are_named(self):
        with self.assertRaisesRegex(TypeError, "no argument drill\\b"):
            gymnasium.make("Brownout-v0", drill="warmup")
        with self.assertRaisesRegex(brownout.BrownoutError, "warmup_db_lock"):
            gymnasium.make("Brownout-v0", drills="warmup_db_lok").reset()
        stopped = brownout.Server()
        stopped.close()
        with self.assertRaisesRegex(brownout.BrownoutError, "Cannot reach"):
            gymnasium.make("Brownout-v0", server=stopped.url).reset()
