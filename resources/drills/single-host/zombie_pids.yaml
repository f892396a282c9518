id: zombie_pids
version: 1
title: Checkout is temporarily unavailable
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [processes, limits]
story: >
  Checkout got faster this morning, and a few minutes later it stopped working. Memory, disks and CPU all look fine.
faults:
  - kind: zombie_pids
decoys: [failed_logins]
