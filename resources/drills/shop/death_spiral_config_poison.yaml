id: death_spiral_config_poison
version: 1
title: Nothing to find and nothing confirmed
type: outage
fleet: shop
level: 5
tier: adversarial
minutes: 30
steps: 80
tags: [config, queues, overload]
story: >
  It is the morning of a partner's launch. Search is down, orders are not being confirmed, and the monitoring team has
  errors of its own. The channel has already agreed that it must all be one problem.
faults:
  - kind: config_poisoned
  - { kind: queue_overflow, depth: 950, independent: true }
