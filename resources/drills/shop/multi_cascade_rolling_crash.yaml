id: multi_cascade_rolling_crash
version: 1
title: Every restart ends the same way
type: outage
fleet: shop
level: 4
tier: multi_cascade
minutes: 20
steps: 60
tags: [processes, queues, memory]
story: >
  The worker is down and orders are stuck. The last shift left a note: "restarting it does not stick".
faults:
  - { kind: process_crash, target: worker }
  - { kind: queue_overflow, depth: 995 }
