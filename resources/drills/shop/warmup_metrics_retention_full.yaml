id: warmup_metrics_retention_full
version: 1
title: The graphs end a few minutes ago
type: latent
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [monitoring, disk]
story: >
  An analyst can see last week's figures, but none newer than a few minutes ago. Customers are not affected so far.
faults:
  - kind: retention_full
