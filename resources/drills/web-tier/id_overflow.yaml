id: id_overflow
version: 1
title: Nobody can check out
type: outage
fleet: web-tier
level: 3
minutes: 10
tags: [database]
story: >
  Every checkout has failed since a few minutes ago. Browsing, carts and old orders work, and nobody has changed
  anything today.
faults:
  - kind: id_overflow
    narrow: { oneOf: [both, column] }
decoys: [colleague_login]
