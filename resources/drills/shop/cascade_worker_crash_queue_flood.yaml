id: cascade_worker_crash_queue_flood
version: 1
title: Orders have been stuck for a while
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [processes, queues, overload]
story: >
  Orders stopped being confirmed some time ago, and the alert was snoozed by mistake. Checkout has gone on taking
  them.
faults:
  - { kind: process_crash, target: worker }
  - { kind: job_backlog, depth: 560 }
