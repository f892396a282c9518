id: warmup_auth_crash
version: 1
title: Most pages fail
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [processes, dependencies]
story: >
  Product pages, payments and invoices all began to fail in the same second. Search still works.
faults:
  - { kind: process_crash, target: auth }
