id: stale_pidfile
version: 1
title: Already running, says an app that is not
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [processes, systemd]
story: >
  The app was stopped for a moment to restore a file, and has not come back. Every page is an error.
faults:
  - kind: stale_pidfile
    reusedBy: { oneOf: [postgres, nginx] }
decoys: [colleague_login]
