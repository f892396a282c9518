id: split_brain
version: 1
title: Statements are down, and two receipts have one number
type: outage
fleet: three-dc
level: 3
minutes: 20
steps: 100
tags: [network, storage, database, replication]
story: >
  No statement loads in either datacenter. Transfers in dc2 failed for half a minute and then recovered by
  themselves, and support has two customers whose receipts show the same transaction number. ~/README has a map
  of the three datacenters.
faults:
  - kind: fibre_cut
  - kind: replication_storm
  - kind: split_brain
