id: resolver_broken
version: 1
title: The servers cannot find the database
type: outage
fleet: web-tier
level: 2
minutes: 10
tags: [dns, config]
story: >
  More than half of all requests fail or hang. The database team says that nothing has changed on their side, and that
  some queries are still coming in.
faults:
  - kind: resolver_broken
    server: { oneOf: [office, stub] }
decoys: [colleague_login]
