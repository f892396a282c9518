id: cascade_loadbalancer_session_to_auth_overflow
version: 1
title: Logged out, and orders behind
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [overload, data, queues]
story: >
  Customers have been unable to stay logged in for twenty minutes. A colleague has restarted auth twice, to no
  effect.
faults:
  - kind: session_corruption
  - kind: cache_expiry
  - { kind: job_backlog, depth: 560 }
