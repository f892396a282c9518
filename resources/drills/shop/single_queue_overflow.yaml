id: single_queue_overflow
version: 1
title: The order page has given up
type: outage
fleet: shop
level: 2
tier: single_fault
minutes: 10
steps: 40
tags: [queues, overload]
story: >
  Order pages fail, and now some checkouts do too. The frontend team reports odd lines in their log.
faults:
  - { kind: queue_overflow, depth: 950 }
decoys:
  - misleading_signal: frontend
