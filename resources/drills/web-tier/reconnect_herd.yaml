id: reconnect_herd
version: 1
title: It never came back up
type: outage
fleet: web-tier
level: 4
minutes: 15
tags: [overload]
story: >
  The shop ran well on these three servers for months. A few minutes ago they suddenly became too few, and the traffic
  on the graph is the same as ever.
faults:
  - kind: reconnect_herd
stakeholders:
  - after: 3
    from: Head of mobile
    asks: Our app shows no order updates at all. Is that the same problem, and when will they be back?
