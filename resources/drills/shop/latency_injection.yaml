id: latency_injection
version: 1
title: Pages hang, then give up
type: outage
fleet: shop
level: 2
minutes: 10
steps: 40
tags: [latency, config]
story: >
  Part of the shop hangs for seconds and then shows an error. There was no release today, and the host is not busy.
faults:
  - { kind: latency_injection, target: { oneOf: [search, storage, payment] } }
