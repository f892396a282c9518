id: process_recovery
version: 1
title: Checkout is failing
type: outage
fleet: single-host
level: 2
minutes: 8
tags: [systemd, database]
story: >
  The home page loads, but checkout and order history answer with errors. Nothing was released today.
faults:
  - kind: service_down
    service: postgres
    how: { oneOf: [segfault, killed] }
decoys: [colleague_login]
