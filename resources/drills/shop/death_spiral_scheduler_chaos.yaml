id: death_spiral_scheduler_chaos
version: 1
title: Nothing in the background moves
type: outage
fleet: shop
level: 5
tier: adversarial
minutes: 25
steps: 80
tags: [locks, queues, data]
story: >
  Orders are stuck, renewals are not being charged and invoices do not open. Finance is asking whether money is
  missing.
faults:
  - kind: scheduler_stuck
  - { kind: billing_desync, independent: true }
  - { kind: queue_overflow, depth: 900 }
