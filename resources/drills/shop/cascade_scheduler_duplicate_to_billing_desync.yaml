id: cascade_scheduler_duplicate_to_billing_desync
version: 1
title: A ticket has turned into a page
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [processes, locks, data]
story: >
  A health check turned red ten minutes ago and was left, since no customer seemed to be hurt. Now invoices will not
  open.
faults:
  - kind: duplicate_execution
  - kind: billing_drift
