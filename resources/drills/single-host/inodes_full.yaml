id: inodes_full
version: 1
title: No space, says a half-empty disk
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [disk, cron]
story: >
  Customers can browse, but nothing goes into a cart. The dashboard shows plenty of room on every disk.
faults:
  - kind: inodes_full
decoys: [old_debug_file, failed_logins]
