id: shallow_check
version: 1
title: One order in three fails
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [load-balancer, monitoring]
story: >
  Customers say that ordering works on the second or third try. The load balancer is meant to drop a bad server before
  anyone is woken, and the team wants that to be true by the time that you close this.
faults:
  - kind: shallow_check
    ailment: { oneOf: [disk, password] }
decoys: [colleague_login]
