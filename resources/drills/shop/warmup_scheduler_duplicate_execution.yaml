id: warmup_scheduler_duplicate_execution
version: 1
title: A subscriber has two receipts
type: latent
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [processes, locks]
story: >
  No request is failing, but a health check has turned red, and support has a customer who paid twice for one month.
faults:
  - kind: duplicate_execution
