id: port_conflict
version: 1
title: The probe is green and the shop is gone
type: outage
fleet: single-host
level: 2
minutes: 10
tags: [systemd, network, processes]
story: >
  Since a routine restart for security updates, every customer gets an error that nobody here has seen before.
faults:
  - kind: port_conflict
decoys: [failed_logins]
