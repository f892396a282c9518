id: multi_cascade_payment_worker_down
version: 1
title: Two services down, one that will not stay up
type: outage
fleet: shop
level: 4
tier: multi_cascade
minutes: 20
steps: 60
tags: [processes, dependencies]
story: >
  Payments and order pages failed within a minute of each other. The security team points at auth.
faults:
  - { kind: process_crash, target: payment }
  - { kind: process_crash, target: worker, independent: true }
  - { kind: process_crash, target: worker, when: { healthy: worker } }
decoys:
  - misleading_signal: auth
