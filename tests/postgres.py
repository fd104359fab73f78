"""A PostgreSQL server of the tests' own, on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from support import need
from yearone.support.servers import free_ports


class Postgres:
    def __init__(self):
        (self.port,) = free_ports(1)
        self.password = f"p@ss:{secrets.token_hex(6)}/"
        self.url = f"postgresql://registrar@127.0.0.1:{self.port}/postgres"

    def connect(self):
        return psycopg.connect(self.url, password=self.password, autocommit=True)

    def hold_grades_of(self, office, query="SELECT * FROM notes WHERE pla LIKE '%'"):
        """Move the office's grades into a table. Returns a settings file that reads them there."""
        with self.connect() as db:
            db.execute("DROP TABLE IF EXISTS notes")
            db.execute(
                "CREATE TABLE notes (curs text, pla char(8), alumne text, assignatura numeric(8,2),"
                " convocatoria text, data text, codi text, nota text)"
            )
            with db.cursor().copy("COPY notes FROM STDIN") as copy:
                for row in office.grades:
                    copy.write_row([value or None for value in row])
        (office.write().exports / "qualificacio.txt").unlink()
        return office.config(f'[sources.grades]\nurl = "{self.url}"\nquery = "{query}"')


@contextmanager
def running_postgres():
    debians = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    programs = Path(need("initdb", os.pathsep.join([*debians, os.environ["PATH"]]))).parent
    user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
    postgres = Postgres()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(postgres.password)
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs / program, "--pgdata", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        login = ["--username=registrar", "--pwfile=password", "--auth=scram-sha-256"]
        call("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        call("pg_ctl", "start", "--log=log", "-o", f"-h 127.0.0.1 -p {postgres.port} -k ''")
        try:
            yield postgres
        finally:
            call("pg_ctl", "stop", "--mode=immediate")
