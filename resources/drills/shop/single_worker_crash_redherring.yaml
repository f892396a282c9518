id: single_worker_crash_redherring
version: 1
title: Paid, but no order
type: outage
fleet: shop
level: 2
tier: single_fault
minutes: 10
steps: 40
tags: [processes]
story: >
  Customers are charged and see no order. Support is sure that the payment service is to blame.
faults:
  - { kind: process_crash, target: worker }
decoys:
  - misleading_signal: payment
  - misleading_signal: auth
