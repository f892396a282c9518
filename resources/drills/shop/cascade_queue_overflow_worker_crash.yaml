id: cascade_queue_overflow_worker_crash
version: 1
title: The worker will not stay up
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [queues, overload, memory]
story: >
  Orders are stuck and the worker is down. It had been running for days without trouble.
faults:
  - { kind: queue_overflow, depth: 990 }
