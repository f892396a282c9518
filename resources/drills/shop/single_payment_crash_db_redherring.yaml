id: single_payment_crash_db_redherring
version: 1
title: Nobody can pay
type: outage
fleet: shop
level: 2
tier: single_fault
minutes: 10
steps: 40
tags: [processes, dependencies]
story: >
  Every payment fails at once. The worker is complaining loudly, and someone suspects the database.
faults:
  - { kind: process_crash, target: payment }
decoys:
  - misleading_signal: worker
