id: cascading_deadlock
version: 1
title: First statements, and now logins
type: outage
fleet: three-dc
level: 4
minutes: 15
steps: 80
tags: [network, cache, limits]
story: >
  It began with statements in dc1 and transfers in dc2. A few minutes later, customers of dc1 could no longer
  sign in either. ~/README has a map of the three datacenters.
faults:
  - kind: fibre_cut
  - kind: retry_pileup
decoys: [slow_interrupt]
