id: webhook_storm
version: 1
title: Flat out and delivering nothing
type: outage
fleet: shop
level: 2
minutes: 10
steps: 40
tags: [retries, overload, queues]
story: >
  Notifications hang and then fail, and partners have heard nothing for two minutes. All that the service depends on
  looks well.
faults:
  - kind: webhook_storm
