id: mount_missing
version: 1
title: The database has vanished
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [disk, database, config]
story: >
  A minute of planned downtime has not ended. The colleague who began it is on a train, and their last message says
  that the data directory is empty.
faults:
  - kind: mount_missing
decoys: [colleague_login]
