id: warmup_scheduler_stuck
version: 1
title: Everything runs and nothing gets done
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [locks, processes]
story: >
  Customers are told that their orders are still waiting. Every process is up, and the worker is idle.
faults:
  - kind: scheduler_stuck
