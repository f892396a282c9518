id: warmup_billing_desync
version: 1
title: Nobody can open an invoice
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [data]
story: >
  Paying works, yet the invoice page gives every customer an error. Finance asks that no figure be lost or made up.
faults:
  - kind: billing_desync
