id: warmup_dns_resolution_failure
version: 1
title: Every page fails at once
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [dns, config]
story: >
  The whole shop went from fine to failing within a second. Another team was getting ready to launch a new service.
faults:
  - kind: dns_resolution_failure
