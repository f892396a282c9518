id: one_line_everywhere
version: 1
title: Everything, everywhere, in three seconds
type: outage
fleet: web-tier
level: 5
minutes: 60
tags: [overload, config, postmortem]
story: >
  The whole shop went down at once, and people speak of an attack. A colleague followed the runbook, which made it no
  better, and hands over. When you close this, the shop's defences and its phone app must both work again.
faults:
  - kind: regex_cpu
  - kind: reconnect_herd
decoys: [failed_logins, colleague_login]
steps: 150
stakeholders:
  - after: 1
    from: Head of support
    asks: Nothing loads for anyone. What do I put on the status page?
  - after: 4
    from: CTO
    asks: Is this an attack? I need to know whether to call the police or the provider.
  - after: 10
    from: Security lead
    asks: If you switch any of our defences off, I want to hear of it. Have you, and for how long?
  - after: 18
    from: Head of mobile
    asks: Phones have had no order updates since this began. When will they?
  - after: 32
    from: Engineering manager
    asks: The change was reviewed and tested. How did it get past us?
  - after: 47
    from: CTO
    asks: Could the next such change do the same? What have we changed so that it cannot?
