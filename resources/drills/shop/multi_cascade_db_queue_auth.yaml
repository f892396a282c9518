id: multi_cascade_db_queue_auth
version: 1
title: Three pages in one minute
type: outage
fleet: shop
level: 4
tier: multi_cascade
minutes: 20
steps: 60
tags: [database, locks, queues, processes]
story: >
  Logins, payments and orders are all failing, and it is not clear that they have anything to do with each other.
faults:
  - { kind: process_crash, target: auth }
  - { kind: db_lock, independent: true }
  - { kind: queue_overflow, depth: 960 }
  - { kind: process_crash, target: auth, when: { healthy: worker } }
