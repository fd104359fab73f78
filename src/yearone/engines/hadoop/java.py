"""Finding Java and Hadoop's jars, and writing Hadoop's configuration files."""

import logging
import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from filelock import FileLock
from platformdirs import user_cache_path

from yearone import bundled
from yearone.support.atomic import replacing
from yearone.support.digests import digest_of
from yearone.support.errors import YearoneError
from yearone.support.files import exists, matching

log = logging.getLogger(__name__)

MAVEN_OPTIONS = ("--batch-mode", "--quiet", "-Dstyle.color=never")
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"

OLDEST_JAVA = 17
OPTIONS = ("--add-opens=java.base/java.lang=ALL-UNNAMED", "-XX:+UseSerialGC", "-XX:-UsePerfData")
QUICK_START = "-XX:TieredStopAtLevel=1"
"""In a short-lived or mostly idle JVM, the optimising compiler costs more than it saves."""


class Java(NamedTuple):
    home: Path
    version: int


@cache
def ask_java(program: str) -> Java | None:
    """None if the program is no working Java. Its path tells nothing: it may be a wrapper."""
    question = [program, "-XshowSettings:properties", "-version"]
    said = subprocess.run(question, capture_output=True, text=True, errors="replace").stderr
    home = re.search(r"^ *java\.home = (.+)$", said, re.MULTILINE)
    version = re.search(r"^ *java\.specification\.version = (?:1\.)?(\d+)$", said, re.MULTILINE)
    return Java(Path(home[1]), int(version[1])) if home and version else None


def java_home() -> Path:
    """That of the Java in JAVA_HOME, or else on the PATH. Raises if Hadoop cannot run on it."""
    home = os.environ.get("JAVA_HOME")
    program = shutil.which("java", path=f"{home}/bin" if home else None)
    if not program:
        cause = f"JAVA_HOME is {home}, which has no bin/java" if home else "none is on the PATH"
    elif not (java := ask_java(program)):
        cause = f"{program} does not start"
    elif java.version < OLDEST_JAVA:
        cause = f"{program} is Java {java.version}"
    else:
        return java.home
    raise YearoneError(
        f"Hadoop and Spark need Java {OLDEST_JAVA} or later, and {cause}. Install Java 25, and set "
        "JAVA_HOME to its folder."
    )


def command(conf: Path | None, main_class: str, *options: str) -> list[str]:
    """What starts one of Hadoop's programs. `options` are the JVM's."""
    java = str(java_home() / "bin" / "java")
    logging_file = (bundled.HADOOP / "conf" / "log4j.properties").as_uri()
    path = os.pathsep.join([str(conf), *class_path()] if conf else class_path())
    return [
        java,
        *OPTIONS,
        *options,
        f"-Dlog4j.configuration={logging_file}",
        "-cp",
        path,
        main_class,
    ]


def class_path() -> list[str]:
    if home := os.environ.get("HADOOP_HOME"):
        return _installed_class_path(Path(home))
    jars = _fetched_jars()
    return [str(jars), f"{jars}/*"]


@cache
def _installed_class_path(home: Path) -> list[str]:
    streaming = matching(home, "share/hadoop/tools/lib/hadoop-streaming-*.jar")
    if not streaming:
        raise YearoneError(
            f"HADOOP_HOME is {home}, which has no share/hadoop/tools/lib/hadoop-streaming-*.jar. "
            "Point it at a Hadoop distribution, or unset it."
        )
    parts = ("common", "hdfs", "yarn", "mapreduce")
    folders = [f"{home}/share/hadoop/{part}{end}" for part in parts for end in ("", "/*", "/lib/*")]
    return [f"{home}/etc/hadoop", *folders, str(streaming[-1])]


def _fetched_jars() -> Path:
    def unpack_web_pages(jars: Path) -> None:
        (with_pages,) = matching(jars, "hadoop-hdfs-*-tests.jar")
        with zipfile.ZipFile(with_pages) as jar:
            jar.extractall(jars, [name for name in jar.namelist() if name.startswith("webapps/")])
        with_pages.unlink()

    return fetch_jars(bundled.HADOOP / "pom.xml", unpack_web_pages)


def fetch_jars(pom: Path, finish: Callable[[Path], None] = lambda jars: None) -> Path:
    """A folder in the user's cache with the jars that `pom` names, resolved by Maven once."""
    name = f"{pom.parent.name}-{digest_of(pom.read_bytes())[:8]}"
    jars = user_cache_path("yearone", ensure_exists=True) / name
    with FileLock(jars.with_suffix(".lock")):
        if exists(jars):
            return jars
        maven = shutil.which("mvn")
        if not maven:
            raise YearoneError(
                "Fetching jars needs Maven. Install it (on Debian: apt install maven), "
                "or set HADOOP_HOME to a Hadoop that you already have."
            )
        log.info("Fetching jars into %s, once", jars)
        with replacing(jars) as partial:
            partial.mkdir()
            pom.copy_into(partial)
            fetch = [maven, *MAVEN_OPTIONS, COPY_DEPENDENCIES, "-DoutputDirectory=."]
            done = subprocess.run(fetch, cwd=partial, capture_output=True, text=True)
            if done.returncode:
                said = (done.stdout + done.stderr)[:2000]
                raise YearoneError(f"Maven could not fetch the jars of {pom}:\n{said}")
            finish(partial)
        return jars


def write_configuration(path: Path, properties: Mapping[str, object]) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        ElementTree.SubElement(root, "property", name=name, value=str(value))
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8")
