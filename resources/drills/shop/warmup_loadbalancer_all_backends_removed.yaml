id: warmup_loadbalancer_all_backends_removed
version: 1
title: All green, and nothing is served
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [config, dependencies]
story: >
  Customers get 503 on every page. Each team that you ask says that its own service is healthy.
faults:
  - kind: all_backends_removed
