users:
  - { name: hdfs, uid: 996, home: /var/lib/hadoop-hdfs, shell: /bin/bash, comment: Hadoop HDFS }
files:
  /opt/hadoop/libexec/datanode: { program: hdfs-datanode, size: 6M }
  /etc/systemd/system/multi-user.target.wants/datanode.service: { link: /etc/systemd/system/datanode.service }
  /etc/systemd/system/datanode.service:
    text: |
      [Unit]
      Description=HDFS DataNode
      After=network.target

      [Service]
      Type=notify
      User=hdfs
      ExecStart=/opt/hadoop/libexec/datanode
      Restart=on-failure

      [Install]
      WantedBy=multi-user.target
