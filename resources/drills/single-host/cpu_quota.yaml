id: cpu_quota
version: 1
title: A slow shop on an idle host
type: outage
fleet: single-host
level: 3
minutes: 15
tags: [limits, systemd]
story: >
  Pages take seconds and many are refused. Traffic is ordinary, nothing was released, and the host has hardly anything
  to do.
faults:
  - kind: cpu_quota
decoys: [slow_interrupt, colleague_login]
