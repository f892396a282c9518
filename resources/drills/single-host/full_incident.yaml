id: full_incident
version: 1
title: Everything is red
type: outage
fleet: single-host
level: 5
minutes: 25
tags: [database, disk, memory, backups]
story: >
  You take over the pager to find the shop down and a column of alerts. Some matter now, some can wait a few minutes,
  and some things that look alarming do not matter at all. Get customers back first, then leave the host in good order.
faults:
  - kind: service_down
    service: postgres
    how: { oneOf: [segfault, killed] }
  - kind: debug_log
    writer: { oneOf: [app, nginx] }
    leaves: { oneOf: [1200M, 1500M] }
  - kind: runaway_job
  - kind: missing_script
decoys: [failed_logins, old_debug_file]
