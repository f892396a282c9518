# It goes on a host that has hdfs-datanode too.
files:
  /opt/hadoop/libexec/namenode: { program: hdfs-namenode, size: 6M }
  /etc/systemd/system/multi-user.target.wants/namenode.service: { link: /etc/systemd/system/namenode.service }
  /etc/systemd/system/namenode.service:
    text: |
      [Unit]
      Description=HDFS NameNode
      After=network.target

      [Service]
      Type=notify
      User=hdfs
      ExecStart=/opt/hadoop/libexec/namenode
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
