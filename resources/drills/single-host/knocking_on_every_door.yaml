id: knocking_on_every_door
version: 1
title: Someone is trying every door
type: false-alarm
fleet: single-host
level: 2
minutes: 8
tags: [security, logs, monitoring]
story: >
  SSH logins are failing by the dozen, and a developer has spotted what looks like SQL injection in the access log. You
  are just back from a week off, and have not yet read the on-call account's mail.
faults:
  - kind: announced_scan
decoys: [colleague_login]
