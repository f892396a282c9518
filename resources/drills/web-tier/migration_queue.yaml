id: migration_queue
version: 1
title: Orders hang, and nothing is busy
type: outage
fleet: web-tier
level: 4
minutes: 12
tags: [database, locks]
story: >
  Pages hang and then fail, yet no host is short of anything. The release team asks you not to undo their preparations
  for tomorrow.
faults:
  - kind: migration_queue
decoys: [colleague_login]
