id: warmup_billing_invoice_stuck
version: 1
title: Invoices have stopped going out
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [data, queues]
story: >
  The last invoice was issued a couple of minutes ago, and the page that lists them has failed ever since.
faults:
  - kind: invoice_stuck
