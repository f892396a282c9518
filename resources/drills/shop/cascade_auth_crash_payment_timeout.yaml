id: cascade_auth_crash_payment_timeout
version: 1
title: A long outage at the front door
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [processes, queues, cache]
story: >
  Most of the shop has been down for ten minutes. You are taking over from someone who has not found out why.
faults:
  - { kind: process_crash, target: auth }
  - { kind: cache_expiry }
  - { kind: job_backlog, depth: 560 }
