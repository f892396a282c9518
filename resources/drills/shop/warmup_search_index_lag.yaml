id: warmup_search_index_lag
version: 1
title: Search broke after maintenance
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [replication, search]
story: >
  A colleague finished some work on the shop and went to a meeting. Since then nobody has been able to search.
faults:
  - kind: index_lag
