id: multi_cascade_payment_worker_down
version: 1
title: Two services down, one that will not stay up
type: outage
fleet: shop
level: 4
tier: multi_cascade
minutes: 20
steps: 60
tags: [processes, queues, memory]
story: >
  Payments and order pages failed together over half an hour ago. The last shift spent that time looking at auth.
faults:
  - { kind: process_crash, target: payment }
  - { kind: process_crash, target: worker, independent: true }
  - kind: webhook_backlog
  - { kind: job_backlog, depth: 990 }
decoys:
  - misleading_signal: auth
