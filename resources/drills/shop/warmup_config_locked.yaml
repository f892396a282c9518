id: warmup_config_locked
version: 1
title: Search is waiting for something
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [config, locks]
story: >
  Searches fail at once, with no time-out. The search team has looked at their own service and found nothing wrong.
faults:
  - kind: config_locked
