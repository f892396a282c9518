id: oom_neighbour
version: 1
title: The database was killed
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [memory, systemd, limits]
story: >
  The shop slowed down, and then the database went away. It has run for months with the same settings and the same
  load.
faults:
  - kind: oom_neighbour
decoys: [slow_interrupt]
