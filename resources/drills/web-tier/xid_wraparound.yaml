id: xid_wraparound
version: 1
title: The database reads, and will not write
type: outage
fleet: web-tier
level: 5
minutes: 15
tags: [database]
story: >
  Every checkout fails. The database is up, has plenty of disk, and answers every query that support sends it.
faults:
  - kind: xid_wraparound
decoys: [colleague_login]
