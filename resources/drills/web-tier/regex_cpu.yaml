id: regex_cpu
version: 1
title: Every core is busy
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [overload, config]
story: >
  All three servers ran out of CPU in the same second. The shop must be as well defended when you are done as it was
  this morning.
faults:
  - kind: regex_cpu
