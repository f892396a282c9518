id: dns_cached
version: 1
title: Two servers have lost their way
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [dns, network]
story: >
  Errors began a minute or two ago. A colleague has already tried the database and the cache from lb-1, by name, and
  says that both are fine.
faults:
  - kind: dns_cached
    service: { oneOf: [postgres, redis] }
decoys: [colleague_login]
