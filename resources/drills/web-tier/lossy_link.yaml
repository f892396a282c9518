id: lossy_link
version: 1
title: Some pages crawl and some carts fail
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [network, load-balancer]
story: >
  Most requests are as fast as ever, but a good few take over a second, and adding to the cart fails now and then. The
  app's log blames the cache, and the cache's own figures are perfect.
faults:
  - kind: lossy_link
decoys: [slow_interrupt]
