# Airflow with PostgreSQL, and HDFS with YARN. See docs/hadoop.md.
name: yearone

x-hadoop: &hadoop
  build: {context: ., target: hadoop}
  init: true
  restart: unless-stopped

x-patient: &patient {interval: 10s, timeout: 10s, retries: 6, start_period: 90s}

x-airflow: &airflow
  build: {context: ., target: airflow}
  restart: unless-stopped
  environment:
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET:?set AIRFLOW_SECRET in .env}
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_SECRET:?set AIRFLOW_SECRET in .env}
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://airflow:8080/execution/
    AIRFLOW__CORE__EXECUTOR: LocalExecutor
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    # Airflow makes up the password of `admin`, and writes it to this file.
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /opt/airflow/login/passwords.json
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN:
      postgresql://airflow:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/airflow
    YEARONE_ENGINE: hadoop
    YEARONE_EXPORTS: /exports
    YEARONE_HOME: /yearone
    YEARONE_HADOOP_NAMENODES: http://namenode:9870
    YEARONE_HADOOP_PYTHON: /opt/yearone/bin/python
    YEARONE_HADOOP_TASKS: ${HADOOP_TASKS:-4}
    YEARONE_HADOOP_USER: hadoop
    YEARONE_SPARK_MASTER: ${SPARK_MASTER:-yarn}  # spark://spark:7077 with the profile `spark`
    AIRFLOW_CONN_YEARONE_CASSANDRA: generic://cassandra:9042
  volumes:
    - ${EXPORTS:?set EXPORTS in .env to the exports folder}:/exports:ro
    - home:/yearone
    - airflow-login:/opt/airflow/login
    - airflow-logs:/opt/airflow/logs
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:17.6
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *patient
      test: [CMD, pg_isready, --username, airflow]

  migrate:
    <<: *airflow
    restart: "no"
    command: [db, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  airflow:
    <<: *airflow
    command: [api-server]
    ports: [127.0.0.1:8080:8080]
    healthcheck:
      <<: *patient
      test: [CMD, curl, --fail, http://localhost:8080/api/v2/monitor/health]

  dag-processor:
    <<: *airflow
    command: [dag-processor]
    healthcheck:
      <<: *patient
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  scheduler:
    <<: *airflow
    command: [scheduler]
    depends_on:
      airflow: {condition: service_healthy}
      jobhistory: {condition: service_healthy}
      worker: {condition: service_healthy}
    healthcheck:
      <<: *patient
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  namenode:
    <<: *hadoop
    command:
      - bash
      - -c
      - test -d /data/namenode/current || hdfs namenode -format -nonInteractive; exec hdfs namenode
    ports: [127.0.0.1:9870:9870]
    volumes: [namenode:/data]
    healthcheck:
      <<: *patient
      test: [CMD, bash, -c, "</dev/tcp/namenode/8020"]

  resourcemanager:
    <<: *hadoop
    command: [yarn, resourcemanager]
    ports: [127.0.0.1:8088:8088]
    healthcheck:
      <<: *patient
      test: [CMD, bash, -c, "</dev/tcp/resourcemanager/8032"]

  # A DataNode and a NodeManager together, so that tasks run beside their blocks.
  worker:
    <<: *hadoop
    command: [bash, -c, hdfs datanode & yarn nodemanager & wait -n]
    deploy: {replicas: 2}
    volumes: [/data]
    depends_on:
      namenode: {condition: service_healthy}
      resourcemanager: {condition: service_healthy}
    healthcheck:
      <<: *patient
      test: [CMD, bash, -c, "</dev/tcp/localhost/9864 && </dev/tcp/localhost/8042"]

  jobhistory:
    <<: *hadoop
    command: [mapred, historyserver]
    ports: [127.0.0.1:19888:19888]
    depends_on:
      worker: {condition: service_healthy}
    healthcheck:
      <<: *patient
      test: [CMD, bash, -c, "</dev/tcp/jobhistory/10020"]

  spark:
    <<: *hadoop
    profiles: [spark]
    command: [/opt/yearone/bin/spark-class, org.apache.spark.deploy.master.Master, --host, spark]
    environment: &spark {PYSPARK_DRIVER_PYTHON: /opt/yearone/bin/python}
    ports: [127.0.0.1:8081:8080]
    healthcheck:
      <<: *patient
      test: [CMD, bash, -c, "</dev/tcp/spark/7077"]

  spark-worker:
    <<: *hadoop
    profiles: [spark]
    command:
      - /opt/yearone/bin/spark-class
      - org.apache.spark.deploy.worker.Worker
      - --work-dir
      - /data/spark
      - spark://spark:7077
    environment: *spark
    deploy: {replicas: 2}
    depends_on:
      spark: {condition: service_healthy}
    healthcheck:
      <<: *patient
      test: [CMD, bash, -c, "</dev/tcp/localhost/8081"]

  # It has no logins, so it publishes no port: use `docker compose exec cassandra cqlsh`.
  cassandra:
    image: cassandra:5.0.9
    profiles: [cassandra]
    restart: unless-stopped
    environment: {MAX_HEAP_SIZE: 2G}
    volumes: [cassandra:/var/lib/cassandra]
    healthcheck:
      <<: *patient
      test: [CMD, cqlsh, --execute, DESCRIBE KEYSPACES]

volumes:
  cassandra:
  airflow-login:
  airflow-logs:
  home:
  namenode:
  postgres:
