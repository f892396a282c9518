# chrony, which keeps the clock by the site's own time server.
users:
  - { name: _chrony, uid: 108, home: /var/lib/chrony, comment: Chrony daemon }
files:
  /usr/sbin/chronyd: { program: chronyd }
  /etc/chrony/chrony.conf:
    text: |
      server ntp.internal iburst

      driftfile /var/lib/chrony/chrony.drift
      rtcsync

      # Step the clock if it is out by more than a second, but only in the first three updates.
      makestep 1 3
  /usr/lib/systemd/system/chrony.service:
    text: |
      [Unit]
      Description=chrony, an NTP client/server
      After=network.target

      [Service]
      ExecStart=/usr/sbin/chronyd -F 1

      [Install]
      Alias=chronyd.service
      WantedBy=multi-user.target
  /etc/systemd/system/chronyd.service: { link: /lib/systemd/system/chrony.service }
  /etc/systemd/system/multi-user.target.wants/chrony.service: { link: /lib/systemd/system/chrony.service }
