id: env_shadowing
version: 1
title: The settings are right and the app is wrong
type: outage
fleet: web-tier
level: 3
minutes: 12
tags: [config, systemd]
story: >
  Signed-in customers have had errors since a release that changed one sentence. A colleague has read /etc/app.conf
  twice, and swears that it is right.
faults:
  - kind: env_shadowing
    store: { oneOf: [postgres, redis] }
    via: { oneOf: [drop-in, file] }
decoys: [colleague_login]
