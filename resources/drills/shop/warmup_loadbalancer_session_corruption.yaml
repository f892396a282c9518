id: warmup_loadbalancer_session_corruption
version: 1
title: Asked to log in on every click
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [overload, data]
story: >
  Customers say that they are asked for their password again and again, when a page loads at all. Traffic is as usual.
faults:
  - kind: session_corruption
