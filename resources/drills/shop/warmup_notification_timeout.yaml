id: warmup_notification_timeout
version: 1
title: No notifications go out
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [processes]
story: >
  Support says that customers get an error when they ask to be told about their order.
faults:
  - { kind: process_crash, target: notification }
