id: disk_space_crisis
version: 1
title: Orders are being refused
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [disk, logs]
story: >
  Customers can browse, but adding to a cart or paying gives an error. Every service says that it is running.
faults:
  - kind: debug_log
    writer: { oneOf: [app, nginx] }
decoys: [old_debug_file]
