id: db_pool_exhaustion
version: 1
title: Two payments in three fail
type: outage
fleet: shop
level: 2
minutes: 10
steps: 40
tags: [database, limits]
story: >
  Some payments go through and most do not, with no pattern that support can see. The database is nearly idle.
faults:
  - kind: db_pool_exhaustion
