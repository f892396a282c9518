id: death_spiral_auth_collapse
version: 1
title: One outage behind another
type: outage
fleet: shop
level: 5
tier: adversarial
minutes: 30
steps: 80
tags: [processes, dependencies, queues, cache]
story: >
  The shop has been down since a maintenance window twenty minutes ago. Several things were touched, and nobody
  kept a list.
faults:
  - { kind: process_crash, target: auth }
  - kind: circuit_breaker_stuck
  - kind: cache_expiry
  - { kind: job_backlog, depth: 560 }
decoys:
  - misleading_signal: payment
