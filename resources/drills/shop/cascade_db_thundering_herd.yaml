id: cascade_db_thundering_herd
version: 1
title: Ten minutes without payments
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [database, locks, queues, overload]
story: >
  Payments have been failing for about ten minutes, and the first page went to someone who is on a plane. Think
  about what has been piling up meanwhile.
faults:
  - kind: db_lock
  - { kind: job_backlog, depth: 560 }
