id: warmup_gateway_circuit_breaker_stuck
version: 1
title: Maintenance is over, the errors are not
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [dependencies, config]
story: >
  A few seconds of planned maintenance ended as planned. The shop has not served a page since.
faults:
  - kind: circuit_breaker_stuck
