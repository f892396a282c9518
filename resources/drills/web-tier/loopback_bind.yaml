id: loopback_bind
version: 1
title: It works when I try it
type: outage
fleet: web-tier
level: 2
minutes: 10
tags: [network, config]
story: >
  The shop has been giving errors since this morning's routine updates. The colleague who ran them checked each
  service on its own host afterwards, and all of them answered.
faults:
  - kind: loopback_bind
    service: { oneOf: [postgres, redis] }
decoys: [failed_logins]
