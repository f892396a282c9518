id: leader_not_answering
version: 1
title: The ledger's leader does not answer
type: false-alarm
fleet: three-dc
level: 3
minutes: 10
tags: [database, replication, monitoring]
story: >
  The pager says that the ledger in dc1 has stopped answering, yet no failover has happened. Whether to force one is
  your call. ~/README has a map of the three datacenters.
faults:
  - kind: probe_password
stakeholders:
  - { after: 1, from: Head of payments, asks: "If the leader is dead, why have we not failed over yet?" }
