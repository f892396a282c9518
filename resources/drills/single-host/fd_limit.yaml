id: fd_limit
version: 1
title: Product pages fail minutes after each restart
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [limits, systemd, processes]
story: >
  A change to make product pages faster went out and looked fine. A few minutes later, those pages began to fail.
faults:
  - kind: fd_limit
decoys: [colleague_login]
