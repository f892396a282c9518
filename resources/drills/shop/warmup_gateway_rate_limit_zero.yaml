id: warmup_gateway_rate_limit_zero
version: 1
title: Customers are told to slow down
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [config, limits]
story: >
  A sale starts in an hour, and every customer is being turned away. Marketing asks whether this is an attack.
faults:
  - kind: rate_limit_zero
