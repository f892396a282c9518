id: warmup_metrics_scrape_failure
version: 1
title: The dashboards say that everything is down
type: latent
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [monitoring, config]
story: >
  The team dashboards show every service as missing, yet orders keep coming in and support has had no calls.
faults:
  - kind: scrape_failure
