id: missing_index
version: 1
title: Everything got slow at once
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [database, releases]
story: >
  Pages take seconds, and some fail. Marketing says that there is no campaign today, and no more visitors than usual.
faults:
  - kind: missing_index
    index: { oneOf: [forgotten, invalid] }
decoys: [slow_interrupt]
