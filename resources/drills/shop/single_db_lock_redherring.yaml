id: single_db_lock_redherring
version: 1
title: Errors everywhere you look
type: outage
fleet: shop
level: 2
tier: single_fault
minutes: 10
steps: 40
tags: [database, locks]
story: >
  Payments are failing. A colleague has seen errors in the logs of auth and frontend, and wants to restart both.
faults:
  - kind: db_lock
decoys:
  - misleading_signal: auth
  - misleading_signal: frontend
