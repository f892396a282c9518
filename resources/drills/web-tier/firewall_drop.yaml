id: firewall_drop
version: 1
title: Requests hang, and then fail
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [network, firewall, cron]
story: >
  Some customers wait and then get an error, while others notice nothing. It began on the minute, when nobody was
  logged in. The database and the cache are up, and quieter than usual.
faults:
  - kind: firewall_drop
    service: { oneOf: [postgres, redis] }
    mistake: { oneOf: [blocklist, narrowed] }
decoys: [slow_interrupt]
