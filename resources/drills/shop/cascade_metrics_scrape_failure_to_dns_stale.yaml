id: cascade_metrics_scrape_failure_to_dns_stale
version: 1
title: Blind on moving day
type: latent
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [monitoring, dns]
story: >
  The dashboards have gone flat, though customers are fine. The platform team will not finish its move until they
  are back.
faults:
  - kind: scrape_failure
  - { kind: stale_entries, when: { healthy: metrics_collector } }
