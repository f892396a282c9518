# The hdfs command, and the settings that it shares with the daemons.
files:
  /etc/hadoop/conf/hdfs-site.xml:
    text: |
      <?xml version="1.0"?>
      <!-- A daemon reads this when it starts, or on "hdfs dfsadmin -reconfig". -->
      <configuration>
        <property><name>dfs.namenode.rpc-address</name><value>10.2.0.12:8020</value></property>
        <property><name>dfs.namenode.heartbeat.recheck-interval</name><value>15000</value></property>
        <!-- Re-replication: blocks that one datanode sends at once, and how many are queued for it. -->
        <property><name>dfs.namenode.replication.max-streams</name><value>2</value></property>
        <property><name>dfs.namenode.replication.work.multiplier.per.iteration</name><value>2</value></property>
        <!-- A datanode's own limit on re-replication. 0 is none. -->
        <property><name>dfs.datanode.data.transfer.bandwidthPerSec</name><value>0</value></property>
      </configuration>
