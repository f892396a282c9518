id: cascade_search_corruption_to_gateway_block
version: 1
title: Search is down, and help is on its way
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [search, data, config]
story: >
  Every search fails. A colleague has offered to take some load off the shop while you work on it.
faults:
  - kind: index_corruption
  - { kind: rate_limit_zero, when: { healthy: search } }
