id: warmup_storage_disk_full
version: 1
title: Photos will not upload
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [disk, storage]
story: >
  Customers cannot attach photos to their reviews and returns. The photos that are already there load as usual.
faults:
  - kind: disk_full
