id: wal_slot
version: 1
title: The database stopped by itself
type: outage
fleet: web-tier
level: 4
minutes: 15
tags: [database, disk, replication]
story: >
  Nobody can order or see an order. A ticket about db-1 has been open since the night, and nobody has picked it up.
faults:
  - kind: wal_slot
decoys: [colleague_login]
