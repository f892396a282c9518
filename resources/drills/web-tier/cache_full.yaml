id: cache_full
version: 1
title: Nothing goes into the cart
type: outage
fleet: web-tier
level: 2
minutes: 10
tags: [cache, memory]
story: >
  Customers can browse, and can pay for what is in their cart already. Adding to a cart fails.
faults:
  - kind: cache_full
decoys: [colleague_login]
