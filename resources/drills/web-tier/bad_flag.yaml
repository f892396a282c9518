id: bad_flag
version: 1
title: One part of the shop has stopped working
type: outage
fleet: web-tier
level: 2
minutes: 10
tags: [releases, config]
story: >
  Most of the shop works, but one part fails for many customers. "It must be the release," says someone in the
  channel.
faults:
  - kind: bad_flag
decoys: [colleague_login]
