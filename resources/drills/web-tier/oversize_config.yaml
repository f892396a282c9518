id: oversize_config
version: 1
title: Three servers died in the same second
type: outage
fleet: web-tier
level: 4
minutes: 15
tags: [config, cron]
story: >
  Every page is a 502. Nothing was released today, and someone wonders aloud whether this is an attack. The shop
  depends on its defence against bots, so that must work when you are done.
faults:
  - kind: oversize_config
decoys: [failed_logins]
