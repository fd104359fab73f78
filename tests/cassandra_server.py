"""One Cassandra node on loopback, from Apache's jars."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import yaml

from support import ROOT, missing, need, wait_for
from yearone.engines.hadoop.java import ask_java, fetch_jars
from yearone.support.servers import HOST, free_ports

OPENED = """
    java.base/java.io java.base/java.lang java.base/java.lang.reflect java.base/java.math
    java.base/java.net java.base/java.nio java.base/java.util java.base/java.util.concurrent
    java.base/java.util.concurrent.atomic java.base/jdk.internal.loader java.base/jdk.internal.math
    java.base/jdk.internal.misc java.base/jdk.internal.module java.base/jdk.internal.ref
    java.base/jdk.internal.reflect java.base/jdk.internal.util.jar java.base/sun.nio.ch
    java.management.rmi/com.sun.jmx.remote.internal.rmi java.rmi/sun.rmi.registry
    java.rmi/sun.rmi.server java.sql/java.sql jdk.management/com.sun.management.internal
"""


def java_17():
    """Cassandra 5.0 sets a security policy as it starts, which later Javas refuse."""
    homes = [os.environ.get("CASSANDRA_JAVA_HOME"), *sorted(Path("/usr/lib/jvm").glob("*"))]
    for program in (Path(home, "bin", "java") for home in homes if home):
        if program.exists() and (java := ask_java(str(program))) and java.version == 17:
            return program
    return missing("Java 17, in /usr/lib/jvm or CASSANDRA_JAVA_HOME,")


@contextmanager
def running_cassandra(folder):
    """Yields the port for clients."""
    need("mvn")
    jars = fetch_jars(ROOT / "tests" / "cassandra-server" / "pom.xml")
    port, storage_port = free_ports(2)
    settings = {
        "cluster_name": "tests",
        "partitioner": "org.apache.cassandra.dht.Murmur3Partitioner",
        "endpoint_snitch": "SimpleSnitch",
        "num_tokens": 4,
        "commitlog_sync": "periodic",
        "commitlog_sync_period": "10s",
        "listen_address": HOST,
        "rpc_address": HOST,
        "storage_port": storage_port,
        "native_transport_port": port,
        "seed_provider": [
            {
                "class_name": "org.apache.cassandra.locator.SimpleSeedProvider",
                "parameters": [{"seeds": f"{HOST}:{storage_port}"}],
            }
        ],
    }
    (folder / "cassandra.yaml").write_text(yaml.safe_dump(settings))
    (folder / "logback.xml").write_text(
        '<configuration><appender name="out" class="ch.qos.logback.core.ConsoleAppender">'
        "<encoder><pattern>%level %msg%n</pattern></encoder></appender>"
        '<root level="WARN"><appender-ref ref="out"/></root></configuration>'
    )
    properties = {
        "cassandra.config": (folder / "cassandra.yaml").as_uri(),
        "cassandra.storagedir": folder,
        "cassandra-foreground": "yes",
        "cassandra.skip_wait_for_gossip_to_settle": 0,
        "logback.configurationFile": folder / "logback.xml",
    }
    command = [java_17(), "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    command += [f"-javaagent:{next(jars.glob('jamm-*.jar'))}", "-cp", f"{jars}/*"]
    command += [f"--add-opens={package}=ALL-UNNAMED" for package in OPENED.split()]
    command += [f"-D{name}={value}" for name, value in properties.items()]
    command.append("org.apache.cassandra.service.CassandraDaemon")
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            wait_for(lambda: server.poll() is not None or _answers(port))
            assert server.poll() is None, (folder / "log").read_text()
            yield port
        finally:
            server.kill()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
