id: nginx_misconfiguration
version: 1
title: Every page is a 502
type: outage
fleet: single-host
level: 2
minutes: 8
tags: [nginx, config]
story: >
  The whole shop answers "502 Bad Gateway". The app's developers say that their graphs show no errors at all.
faults:
  - kind: upstream_port
    port: 9999
decoys: [colleague_login]
