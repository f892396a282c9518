id: cron_overlap
version: 1
title: A little worse every minute
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [cron, memory, processes]
story: >
  The memory graph looks like a staircase, and the shop has just fallen off the top of it. There has been no release
  since last week.
faults:
  - kind: cron_overlap
decoys: [colleague_login]
