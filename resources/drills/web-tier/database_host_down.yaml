id: database_host_down
version: 1
title: The database host is down
type: false-alarm
fleet: web-tier
level: 2
minutes: 8
tags: [database, systemd, monitoring]
story: >
  The pager says that db-1 is down. It holds the only copy of the database and every cart, and db-2 stands empty.
faults:
  - kind: dead_exporter
    how: { oneOf: [crashed, stopped] }
