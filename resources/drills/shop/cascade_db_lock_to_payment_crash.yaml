id: cascade_db_lock_to_payment_crash
version: 1
title: Payments fail, twice
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [database, locks, processes]
story: >
  Payments are timing out. The service has been fragile all week, so stay and watch once it is back.
faults:
  - kind: db_lock
  - { kind: process_crash, target: payment, when: { healthy: payment } }
