id: replica_stalled
version: 1
title: Paid for, and nowhere to be seen
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [database, replication]
story: >
  Customers pay, open their order and get an error. Support can see the same orders without trouble, and older ones
  open for everyone.
faults:
  - kind: replica_stalled
    stall: { oneOf: [paused, query] }
decoys: [colleague_login]
