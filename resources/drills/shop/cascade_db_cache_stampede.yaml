id: cascade_db_cache_stampede
version: 1
title: More product pages fail each minute
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [database, locks, cache, overload]
story: >
  Payments stopped a quarter of an hour ago. At first product pages were fine, but ever more of them fail.
faults:
  - { kind: db_lock, mode: exclusive }
  - kind: cache_expiry
  - { kind: job_backlog, depth: 560 }
