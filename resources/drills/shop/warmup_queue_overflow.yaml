id: warmup_queue_overflow
version: 1
title: Orders are stuck
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [queues, overload]
story: >
  Checkout works, but the order page says that each order is still waiting. No service has crashed.
faults:
  - { kind: queue_overflow, depth: 550 }
