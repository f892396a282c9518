id: deleted_open_file
version: 1
title: The disk is full of nothing
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [disk, processes, logs]
story: >
  Carts and orders are failing. There was a ticket about disk space earlier, but a colleague dealt with it and closed
  it.
faults:
  - kind: deleted_open_file
    holder: { oneOf: [nginx, tail] }
decoys: [old_debug_file]
