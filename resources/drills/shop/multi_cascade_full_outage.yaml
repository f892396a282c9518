id: multi_cascade_full_outage
version: 1
title: No payments, no orders
type: outage
fleet: shop
level: 4
tier: multi_cascade
minutes: 20
steps: 60
tags: [database, locks, queues, overload]
story: >
  Payments fail and the order queue is all but full. A partner's big import was due this morning.
faults:
  - kind: db_lock
  - { kind: queue_overflow, depth: 900 }
