id: wrong_owner
version: 1
title: Signed-in customers get errors
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [permissions]
story: >
  The front page and the catalogue work. Anything that needs a session has failed since some housekeeping a moment
  ago.
faults:
  - kind: wrong_owner
    at: { oneOf: [directory, parent] }
decoys: [failed_logins]
