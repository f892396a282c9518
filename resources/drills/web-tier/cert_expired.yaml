id: cert_expired
version: 1
title: Traffic fell off a cliff
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [tls, nginx, config]
story: >
  Orders stopped a minute or two ago, from one second to the next. The home page still loads, every server is green,
  and nobody has deployed anything today.
faults:
  - kind: cert_expired
    broken: { oneOf: [dotfiles, webroot] }
decoys: [colleague_login]
