id: warmup_email_queue_overflow
version: 1
title: Receipts are being turned away
type: outage
fleet: shop
level: 1
tier: warmup
minutes: 5
steps: 30
tags: [queues, overload]
story: >
  Orders go through, but every attempt to send a receipt fails at once. It began from one minute to the next.
faults:
  - kind: email_queue_overflow
