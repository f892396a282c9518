id: cascade_gateway_circuit_to_scheduler_stuck
version: 1
title: The whole shop, and then the orders
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [breakers, locks]
story: >
  Every page has failed since a hiccup that lasted seconds. There is maintenance on the background services today as
  well.
faults:
  - kind: circuit_breaker_stuck
  - { kind: scheduler_stuck, when: { healthy: gateway } }
