"""The Hadoop engine: HDFS, Streaming applications, and a one-machine cluster."""
