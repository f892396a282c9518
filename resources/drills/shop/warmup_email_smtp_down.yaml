id: warmup_email_smtp_down
version: 1
title: No confirmation in the inbox
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [network, processes]
story: >
  Customers write in to ask whether their order went through, because no mail came. Nothing was released today.
faults:
  - kind: smtp_down
