id: warmup_dns_stale_entries
version: 1
title: A healthy service that nobody reaches
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [dns, cache]
story: >
  One part of the shop fails for every customer. Its owners say that their service is up, and has never been so quiet.
faults:
  - kind: stale_entries
