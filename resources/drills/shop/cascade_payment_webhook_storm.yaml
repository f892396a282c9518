id: cascade_payment_webhook_storm
version: 1
title: Checkout is down and partners are asking
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [processes, retries, overload]
story: >
  Nobody has been able to pay for ten minutes, and two partners want to know why their order feeds went quiet.
faults:
  - { kind: process_crash, target: payment }
  - kind: webhook_backlog
