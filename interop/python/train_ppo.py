"""Prints the mean reward on unseen seeds, before and after training."""

import json
from statistics import fmean

import brownout  # noqa: F401
import gymnasium
import torch
from stable_baselines3 import PPO

DRILLS = ["permission_repair", "process_recovery"]
STEPS = 16_384


def mean_reward(model, env):
    totals = []
    for seed in range(1000, 1020):
        (observation, _), total, done = env.reset(seed=seed), 0.0, False
        while not done:
            observation, reward, terminated, truncated, _ = env.step(model.predict(observation)[0])
            total, done = total + reward, terminated or truncated
        totals.append(total)
    return fmean(totals)


torch.set_num_threads(1)
env = gymnasium.make("BrownoutDiscrete-v0", drills=DRILLS)
model = PPO("MlpPolicy", env, n_steps=512, learning_rate=1e-3, gamma=0.95, seed=1, device="cpu")
before = mean_reward(model, env)
model.learn(STEPS)
print(json.dumps({"steps": STEPS, "before": before, "after": mean_reward(model, env)}))
