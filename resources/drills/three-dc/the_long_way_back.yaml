id: the_long_way_back
version: 1
title: The network is back, and transfers are not
type: outage
fleet: three-dc
level: 5
minutes: 60
steps: 150
tags: [database, replication, network, queues, postmortem]
story: >
  Every transfer in dc1 has timed out for over twenty minutes. The network team had the page first, and hands it to
  you: "There was a blink during planned work, under a minute. All links are up and clean, so it is not us."
  ~/README has a map of the three datacenters, and ~/runbooks what the team wrote down.
faults:
  - kind: far_failover
stakeholders:
  - {
      after: 1,
      from: Head of support,
      asks: "Business customers cannot pay their suppliers. What do I put on the status page?",
    }
  - {
      after: 5,
      from: VP of engineering,
      asks: "I hear that the runbook has a one-line way to put the leader back. Is it as simple as that?",
    }
  - {
      after: 12,
      from: Finance,
      asks: "A customer has a receipt from the minute of the blink, and we cannot find the transfer. Is money missing?",
    }
  - {
      after: 20,
      from: Merchant relations,
      asks: "Shops are holding orders until they hear from us. Will they be told of every payment, and when?",
    }
  - {
      after: 30,
      from: Head of support,
      asks: "Can I tell customers that it is over? If not, give me a time that you believe.",
    }
  - {
      after: 42,
      from: Compliance,
      asks: "Did any transfer skip its limit checks, or get lost? I may have to report this today.",
    }
  - { after: 54, from: VP of engineering, asks: "What stops the next blink from doing the same?" }
