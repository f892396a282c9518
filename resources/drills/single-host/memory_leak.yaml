id: memory_leak
version: 1
title: The shop has slowed to a crawl
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [memory, releases]
story: >
  Pages that took milliseconds now take seconds, and some never load. Traffic is no higher than on any other Monday.
faults:
  - kind: leaking_release
decoys: [colleague_login, slow_interrupt]
