id: eager_watchdog
version: 1
title: Forever starting
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [systemd, config]
story: >
  The app has been starting for two minutes. It logs no error, and the same change worked on a laptop.
faults:
  - kind: eager_watchdog
decoys: [slow_interrupt]
