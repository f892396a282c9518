id: cascade_config_locked_to_gateway_circuit
version: 1
title: Search first, then everything
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [locks, config, breakers]
story: >
  Search began to fail in the middle of a round of changes. The rest of that round is queued behind it.
faults:
  - kind: config_locked
  - { kind: circuit_breaker_stuck, when: { healthy: config } }
