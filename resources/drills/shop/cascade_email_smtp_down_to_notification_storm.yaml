id: cascade_email_smtp_down_to_notification_storm
version: 1
title: Ten minutes of silence
type: outage
fleet: shop
level: 3
tier: cascade
minutes: 15
steps: 50
tags: [network, retries, overload]
story: >
  Neither customers nor partners have heard from the shop for ten minutes. The alert went to a channel that nobody
  reads.
faults:
  - kind: smtp_down
  - kind: webhook_backlog
