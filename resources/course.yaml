# The learning paths, and the topics of the skill map: see docs/learning.md.
paths:
  - title: First steps
    about: Five guided lessons for someone new to Linux, and then two drills on your own.
    drills: [first_page, tools_logs, tools_ports, tools_space, tools_users, log_analysis, process_recovery]
  - title: One server
    about: The everyday faults of a single machine, with no guide.
    drills:
      - nginx_misconfiguration
      - disk_space_crisis
      - permission_repair
      - cron_job_failure
      - port_conflict
      - unit_not_reloaded
      - deleted_open_file
      - memory_leak
      - cascading_db_failure
  - title: Under the surface
    about: Limits, mounts and the kernel. The usual first look shows nothing wrong.
    drills:
      - stale_pidfile
      - inodes_full
      - fd_limit
      - cpu_quota
      - oom_neighbour
      - zombie_pids
      - readonly_remount
      - full_incident
  - title: Between machines
    about: Names, ports, certificates and load balancers.
    drills:
      - network_troubleshooting
      - warmup_dns_stale_entries
      - chain_missing
      - cert_expired
      - { fleet: web-tier, tags: [network, dns, firewall, tls], most: 5 }
  - title: Databases
    about: Connections, locks and replicas, where a hasty fix loses data.
    drills:
      - warmup_db_lock
      - db_pool_exhaustion
      - single_db_lock_redherring
      - mount_missing
      - { fleet: web-tier, tags: [database], most: 5 }
      - cascade_db_cache_stampede
  - title: Changes and judgement
    about: Tell a guilty change from an innocent one, and know when to touch nothing.
    drills:
      - warmup_config_poisoned
      - security_incident
      - latency_injection
      - { tags: [releases], most: 3 }
  - title: Many services
    about: Follow a failure through sixteen services, and bring them back in the right order.
    drills:
      - warmup_auth_crash
      - single_payment_crash_db_redherring
      - single_queue_overflow
      - retry_storm
      - cascade_worker_crash_queue_flood
      - cascade_db_thundering_herd
      - multi_cascade_rolling_crash
      - death_spiral_auth_collapse
  - title: Many regions
    about: Cut links, two leaders and the loss of a datacenter.
    drills:
      - partition_basic
      - replication_storm
      - split_brain
      - cascading_deadlock
      - regional_wipeout
      - { fleet: three-dc, most: 3 }

topics:
  - { title: Logs and monitoring, tags: [logs, grep, monitoring, alerts] }
  - { title: Processes and systemd, tags: [processes, systemd, cron] }
  - { title: Disks and storage, tags: [disk, storage, backups] }
  - { title: Memory and limits, tags: [memory, limits, cpu] }
  - { title: Access and certificates, tags: [permissions, security, tls, secrets, auth] }
  - { title: Settings and releases, tags: [config, releases, flags] }
  - { title: Networks and proxies, tags: [network, dns, routing, firewall, nginx] }
  - { title: Databases and locks, tags: [database, locks] }
  - { title: Data and replication, tags: [data, replication, search] }
  - { title: Queues and caches, tags: [queues, cache, mail] }
  - { title: Overload, tags: [overload, retries, latency] }
  - { title: Dependencies, tags: [dependencies, breakers] }
