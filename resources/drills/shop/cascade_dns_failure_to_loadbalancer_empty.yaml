id: cascade_dns_failure_to_loadbalancer_empty
version: 1
title: Down in the middle of a launch
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [dns, config]
story: >
  The shop went down during the launch of a new service. The release pipeline is waiting to carry on as soon as it
  can.
faults:
  - kind: dns_resolution_failure
  - { kind: all_backends_removed, when: { healthy: gateway } }
