id: memory_page
version: 1
title: Memory is nearly gone
type: false-alarm
fleet: single-host
level: 1
minutes: 6
tags: [memory, monitoring]
story: >
  The pager says that the shop's only host is running out of memory. Last time that happened, the kernel killed the
  database. A colleague suggests restarting things before it does so again.
faults:
  - kind: cache_as_used
    reader: { oneOf: [checksums, copy] }
decoys: [colleague_login]
