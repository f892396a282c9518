id: warmup_db_lock
version: 1
title: Payments are timing out
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [database, locks]
story: >
  Customers can browse, but paying fails after a second or so, and so does looking at an invoice. The host is nearly
  idle.
faults:
  - kind: db_lock
