id: death_spiral_dns_cascade
version: 1
title: Red from end to end
type: outage
fleet: shop
level: 5
tier: adversarial
minutes: 30
steps: 80
tags: [dns, dependencies, queues, cache]
story: >
  Nothing has been served for twenty minutes. Payment and billing are both paging, and each team blames the
  other.
faults:
  - kind: dns_resolution_failure
  - { kind: circuit_breaker_stuck, blip: false }
  - kind: cache_expiry
  - { kind: job_backlog, depth: 560 }
decoys:
  - misleading_signal: payment
  - misleading_signal: billing
