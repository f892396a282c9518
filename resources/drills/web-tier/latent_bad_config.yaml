id: latent_bad_config
version: 1
title: The site is up, and a check says that it should not be
type: latent
fleet: web-tier
level: 2
minutes: 8
tags: [config, load-balancer]
story: >
  A check on lb-1 has turned red, though customers notice nothing. The host will be rebooted tonight for a new kernel.
  A colleague suggests a quick restart of nginx, to clear the alert.
faults:
  - kind: latent_bad_config
    slip: { oneOf: [semicolon, spelling, unit] }
decoys: [colleague_login]
