id: slow_dependency
version: 1
title: Idle servers turn customers away
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [overload, config]
story: >
  Pages take many seconds or fail, checkout among them. Traffic is as usual, and the database is bored.
faults:
  - kind: slow_dependency
decoys: [failed_logins]
