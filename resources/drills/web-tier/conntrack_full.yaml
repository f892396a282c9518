id: conntrack_full
version: 1
title: The shop is slow, and nothing is busy
type: outage
fleet: web-tier
level: 4
minutes: 15
tags: [network, kernel, limits]
story: >
  Pages take many seconds to begin loading, and some never do. Traffic is as on any morning, and no host is short of
  processor time, memory or disk.
faults:
  - kind: conntrack_full
    source: { oneOf: [db-2, web-1, web-3] }
decoys: [failed_logins, slow_interrupt]
stakeholders:
  - after: 3
    from: Support
    asks: Customers ask whether it is their own connection. Is it us?
  - after: 8
    from: Security
    asks: This looks like a flood from where I sit. Are we under attack?
