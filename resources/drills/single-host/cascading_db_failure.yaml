id: cascading_db_failure
version: 1
title: First errors, then nothing at all
type: outage
fleet: single-host
level: 4
minutes: 15
tags: [database, disk, systemd]
story: >
  Checkout began to fail about ten minutes ago, and that page went unanswered. Now the whole shop is down, and the
  alerts keep coming.
faults:
  - kind: service_down
    service: postgres
    how: { oneOf: [segfault, killed] }
  - kind: debug_log
    writer: nginx
    leaves: { oneOf: [1200M, 1350M, 1500M] }
decoys: [colleague_login]
