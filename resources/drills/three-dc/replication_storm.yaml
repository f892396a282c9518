id: replication_storm
version: 1
title: Nobody can open a statement
type: outage
fleet: three-dc
level: 2
minutes: 15
steps: 80
tags: [network, storage, overload]
story: >
  Statements stopped loading in dc1 a few minutes ago, and transfers in dc2. Now statements time out in dc2 as
  well. ~/README has a map of the three datacenters.
faults:
  - kind: fibre_cut
  - kind: replication_storm
