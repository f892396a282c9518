id: warmup_search_index_corruption
version: 1
title: Every search ends in an error
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [data, search]
story: >
  The search box gives an error for any word. Customers who follow a link to a product can still buy it.
faults:
  - kind: index_corruption
