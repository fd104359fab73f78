# The two images of docker-compose.yaml: `hadoop` for the cluster, and `airflow`.

FROM ghcr.io/astral-sh/uv:0.14.0 AS uv
FROM eclipse-temurin:25-jre AS java
FROM apache/hadoop:3.5.0 AS apache-hadoop

# A node needs only Python and the libraries. The code travels with each job.
FROM apache-hadoop AS hadoop
USER root
COPY --from=java /opt/java/openjdk /opt/java
ENV JAVA_HOME=/opt/java PATH=/opt/java/bin:$PATH
COPY --from=uv /uv /usr/local/bin/
COPY . /tmp/yearone
RUN UV_PYTHON_INSTALL_DIR=/opt/python uv venv --python 3.14 /opt/yearone \
    && uv pip install --python /opt/yearone --no-cache --compile-bytecode \
        --constraint /tmp/yearone/requirements.lock --requirement /tmp/yearone/pyproject.toml \
        --extra spark \
    && rm -r /tmp/yearone \
    && install --directory --owner hadoop /data
COPY include/hadoop/conf/ docker/cluster.xml /opt/hadoop/etc/hadoop/
USER hadoop
ENTRYPOINT []

FROM apache/airflow:3.4.1-python3.14 AS airflow
USER root
COPY --from=java /opt/java/openjdk /opt/java
ENV JAVA_HOME=/opt/java PATH=/opt/java/bin:$PATH
RUN install --directory --owner airflow /yearone /opt/airflow/login
COPY --from=apache-hadoop /opt/hadoop/share/hadoop /opt/hadoop/share/hadoop
COPY include/hadoop/conf/ docker/cluster.xml /opt/hadoop/etc/hadoop/
COPY --chown=airflow . /tmp/yearone
COPY --chown=airflow dags/ /opt/airflow/dags/
COPY --chown=airflow plugins/ /opt/airflow/plugins/
USER airflow
RUN pip install --no-cache-dir --constraint /tmp/yearone/requirements.lock \
    "/tmp/yearone[airflow,cassandra,database,spark]"
ENV HADOOP_HOME=/opt/hadoop HADOOP_CONF_DIR=/opt/hadoop/etc/hadoop
