id: queue_pause
version: 1
title: Orders wait, and nothing is busy
type: outage
fleet: shop
level: 2
minutes: 10
steps: 40
tags: [queues]
story: >
  Orders placed in the last few minutes are all unconfirmed. Nothing has crashed, and nothing is working hard.
faults:
  - kind: queue_pause
