id: regional_wipeout
version: 1
title: dc2 has dropped off the map
type: outage
fleet: three-dc
level: 5
minutes: 25
steps: 120
tags: [network, routing, storage, database, replication]
story: >
  Nothing in dc2 answers from here, and no statement loads anywhere. Oddly, customers of dc2 say that their
  transfers still go through. ~/README has a map of the three datacenters.
faults:
  - { kind: fibre_cut, backups: cut }
  - kind: replication_storm
  - kind: split_brain
