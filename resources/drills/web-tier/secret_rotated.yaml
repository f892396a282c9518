id: secret_rotated
version: 1
title: A short restart that never ended
type: outage
fleet: web-tier
level: 3
minutes: 10
tags: [database, credentials]
story: >
  The database was restarted for an update, as it often is. It came straight back, and the shop did not.
faults:
  - kind: secret_rotated
decoys: [colleague_login]
