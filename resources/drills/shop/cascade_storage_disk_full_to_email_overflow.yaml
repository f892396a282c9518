id: cascade_storage_disk_full_to_email_overflow
version: 1
title: Uploads fail on newsletter day
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [disk, mail, queues]
story: >
  Customers cannot upload photos. Marketing is holding back a big mailing until you give the all-clear.
faults:
  - kind: disk_full
  - { kind: email_queue_overflow, when: { healthy: storage } }
