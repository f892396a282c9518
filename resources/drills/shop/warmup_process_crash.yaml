id: warmup_process_crash
version: 1
title: Orders are never confirmed
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [processes]
story: >
  Customers pay and then cannot see their order. Notifications have stopped as well.
faults:
  - { kind: process_crash, target: worker }
