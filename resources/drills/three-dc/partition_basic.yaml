id: partition_basic
version: 1
title: Statements fail here, transfers fail there
type: outage
fleet: three-dc
level: 1
minutes: 10
steps: 60
tags: [network, routing]
story: >
  Customers of dc1 cannot open their statements, and customers of dc2 cannot make transfers. Both began in the
  same minute, and nothing was released today. ~/README has a map of the three datacenters.
faults:
  - kind: fibre_cut
