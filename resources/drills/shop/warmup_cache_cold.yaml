id: warmup_cache_cold
version: 1
title: Product pages time out
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [cache, overload]
story: >
  Product pages went from fast to failing just after the morning price update, and payments are failing with them.
faults:
  - kind: cache_invalidation
