id: replica_rebuild
version: 1
title: New orders cannot be found
type: outage
fleet: web-tier
level: 4
minutes: 20
tags: [database, replication]
story: >
  Orders placed in the last few minutes do not open. The team is cleaning up after a wave of spam, goes on with that
  tonight, and does not want to be woken by it.
faults:
  - kind: replica_rebuild
decoys: [colleague_login]
