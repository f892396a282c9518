id: poison_message
version: 1
title: The queue only grows
type: outage
fleet: shop
level: 2
minutes: 10
steps: 40
tags: [queues]
story: >
  No order has been confirmed for a few minutes. The worker is up, and someone suggests emptying the queue to give it a
  fresh start.
faults:
  - { kind: poison_message, count: { oneOf: [1, 2, 3] } }
