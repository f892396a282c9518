id: check_cascade
version: 1
title: Three healthy servers and no shop
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [load-balancer, nginx]
story: >
  Every page has been a 502 for a minute or two. All three servers are running and nearly idle, and nothing was
  released today.
faults:
  - kind: check_cascade
    relay: { oneOf: [stopped, blocked] }
decoys: [slow_interrupt]
