# A minimal Debian 12 server with systemd, rsyslog, cron, logrotate, sudo and sshd.
users:
  - { name: root, uid: 0, home: /root, shell: /bin/bash, comment: root }
  - { name: daemon, uid: 1, home: /usr/sbin, comment: daemon }
  - { name: www-data, uid: 33, home: /var/www, comment: www-data }
  - { name: backup, uid: 34, home: /var/backups, comment: backup }
  - { name: nobody, uid: 65534, comment: nobody }
  - { name: messagebus, uid: 100 }
  - { name: sshd, uid: 101, home: /run/sshd }
groups: { adm: 4, tty: 5, sudo: 27, shadow: 42, crontab: 997, systemd-journal: 999 }
files:
  /usr/bin/: { daysOld: 60 }
  /usr/sbin/: { daysOld: 60 }
  /usr/lib/: { daysOld: 60 }
  /usr/local/bin/: {}
  /usr/local/sbin/: { daysOld: 212 }
  /bin: { link: usr/bin, daysOld: 212 }
  /sbin: { link: usr/sbin, daysOld: 212 }
  /lib: { link: usr/lib, daysOld: 212 }
  /usr/lib/x86_64-linux-gnu/libc.so.6: { size: 1882K, mode: "755", daysOld: 60 }
  /usr/lib/x86_64-linux-gnu/libLLVM-14.so.1: { size: 105M, daysOld: 212 }
  /usr/lib/locale/locale-archive: { size: 218M, daysOld: 212 }
  /boot/vmlinuz-6.1.0-37-amd64: { size: 8002K, daysOld: 60 }
  /boot/initrd.img-6.1.0-37-amd64: { size: 64M, daysOld: 60 }
  /boot/vmlinuz-6.1.0-35-amd64: { size: 7998K, daysOld: 212 }
  /boot/initrd.img-6.1.0-35-amd64: { size: 48M, daysOld: 212 }
  /dev/null: { device: "null" }
  /dev/zero: { device: zero }
  /dev/full: { device: full }
  /dev/random: { device: random }
  /dev/urandom: { device: random }
  /dev/tty: { device: tty }
  /dev/shm/: { mode: "1777" }
  /dev/fd: { link: /proc/self/fd }
  /dev/stdin: { link: /proc/self/fd/0 }
  /dev/stdout: { link: /proc/self/fd/1 }
  /dev/stderr: { link: /proc/self/fd/2 }
  /home/: { daysOld: 212 }
  /mnt/: { daysOld: 212 }
  /opt/: {}
  /root/: { mode: "700" }
  /srv/: { daysOld: 212 }
  /tmp/: { mode: "1777", daysOld: 0 }
  /run/lock/: { mode: "1777" }
  /var/backups/: {}
  /var/cache/apt/pkgcache.bin: { size: 34M, daysOld: 3 }
  /var/lock: { link: /run/lock, daysOld: 212 }
  /var/run: { link: /run, daysOld: 212 }
  /var/tmp/: { mode: "1777" }
  /var/log/syslog: { owner: root:adm, mode: "640" }
  /var/log/auth.log: { owner: root:adm, mode: "640" }
  /var/log/cron.log: { owner: root:adm, mode: "640" }
  /var/log/kern.log: { owner: root:adm, mode: "640" }
  /var/spool/cron/crontabs/: { owner: root:crontab, mode: "1730" }
  /etc/debian_version: { text: "12.11\n", daysOld: 60 }
  /etc/timezone: { text: "Etc/UTC\n", daysOld: 212 }
  /etc/shadow: { owner: root:shadow, mode: "640", text: "root:*:20330:0:99999:7:::\n" }
  /etc/nsswitch.conf: { text: "passwd: files\ngroup: files\nhosts: files dns\n", daysOld: 212 }
  /etc/sysctl.conf: { text: "# Kernel settings that are applied at boot. See also /etc/sysctl.d.\n" }
  /etc/sysctl.d/: {}
  /etc/os-release:
    daysOld: 60
    text: |
      PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"
      NAME="Debian GNU/Linux"
      VERSION_ID="12"
      VERSION="12 (bookworm)"
      VERSION_CODENAME=bookworm
      ID=debian
  /etc/sudoers:
    mode: "440"
    text: |
      Defaults	env_reset
      Defaults	secure_path="/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

      root	ALL=(ALL:ALL) ALL
      %sudo	ALL=(ALL:ALL) NOPASSWD: ALL

      @includedir /etc/sudoers.d
  /etc/sudoers.d/: { mode: "750" }
  /etc/profile:
    text: |
      # Read by every login shell.
      if [ -n "$PS1" ]; then
        PS1='\u@\h:\w\$ '
        if [ "$TERM" != dumb ]; then
          PS1='\[\e[01;32m\]\u@\h\[\e[00m\]:\[\e[01;34m\]\w\[\e[00m\]\$ '
          alias ls='ls --color=auto'
          alias grep='grep --color=auto'
        fi
        alias ll='ls -alF'
      fi
      for i in /etc/profile.d/*.sh; do
        if [ -r "$i" ]; then . "$i"; fi
      done
      unset i
  /etc/profile.d/: {}
  /etc/crontab:
    text: |
      # The system-wide table. Unlike a user's, each line names the user to run as.
      SHELL=/bin/sh
      PATH=/usr/local/sbin:/usr/local/bin:/sbin:/bin:/usr/sbin:/usr/bin

      # m h dom mon dow user	command
      25 0	* * *	root	/usr/sbin/logrotate /etc/logrotate.conf
  /etc/cron.d/: {}
  /etc/logrotate.conf:
    text: |
      weekly
      rotate 4
      create
      include /etc/logrotate.d
  /etc/logrotate.d/rsyslog:
    text: |
      /var/log/syslog /var/log/auth.log /var/log/cron.log /var/log/kern.log {
      	su root adm
      	missingok
      	notifempty
      	compress
      	delaycompress
      	sharedscripts
      	postrotate
      		systemctl kill -s HUP rsyslog.service
      	endscript
      }
  /etc/rsyslog.conf:
    text: |
      # Which messages go to which file.
      *.*;auth,authpriv.none	-/var/log/syslog
      auth,authpriv.*		/var/log/auth.log
      cron.*			-/var/log/cron.log
      kern.*			-/var/log/kern.log
  /etc/ssh/sshd_config:
    text: |
      Port 22
      PermitRootLogin prohibit-password
      PasswordAuthentication yes
      PermitEmptyPasswords no
      MaxAuthTries 6
      UsePAM yes
  /usr/sbin/cron: { program: cron }
  /usr/sbin/rsyslogd: { program: rsyslogd }
  /usr/lib/systemd/system/cron.service:
    text: |
      [Unit]
      Description=Regular background program processing daemon

      [Service]
      ExecStart=/usr/sbin/cron -f
      KillMode=process
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
  /usr/lib/systemd/system/rsyslog.service:
    text: |
      [Unit]
      Description=System Logging Service

      [Service]
      Type=notify
      ExecStart=/usr/sbin/rsyslogd -n -iNONE
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
  /usr/lib/systemd/system/sshd.service:
    text: |
      [Unit]
      Description=OpenBSD Secure Shell server
      After=network.target

      [Service]
      Type=notify
      ExecStart=/usr/sbin/sshd -D
      ExecReload=/bin/kill -HUP $MAINPID
      KillMode=process
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
      Alias=ssh.service
  /etc/systemd/system/ssh.service: { link: /lib/systemd/system/sshd.service }
  /etc/systemd/system/multi-user.target.wants/rsyslog.service: { link: /lib/systemd/system/rsyslog.service }
  /etc/systemd/system/multi-user.target.wants/cron.service: { link: /lib/systemd/system/cron.service }
  /etc/systemd/system/multi-user.target.wants/sshd.service: { link: /lib/systemd/system/sshd.service }
