id: warmup_config_poisoned
version: 1
title: Two teams are paged at once
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [config, releases]
story: >
  Search and the monitoring team saw errors begin in the same minute. Both say that they have shipped nothing.
faults:
  - kind: config_poisoned
