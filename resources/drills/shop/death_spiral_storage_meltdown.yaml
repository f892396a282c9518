id: death_spiral_storage_meltdown
version: 1
title: A neglected morning
type: outage
fleet: shop
level: 5
tier: adversarial
minutes: 25
steps: 80
tags: [disk, search, mail, monitoring]
story: >
  Uploads, search and notifications are failing, and the dashboards have stopped. Decide what customers need first.
faults:
  - kind: disk_full
  - kind: index_lag
  - kind: email_queue_overflow
  - kind: retention_full
