"""Jobs that read from and write to a real Cassandra."""

import random

import pytest
from cassandra.cluster import Cluster
from cassandra.concurrent import execute_concurrent_with_args

from cassandra_server import running_cassandra
from catalogue import mutual_contacts_of
from yearone import jobs
from yearone.jobs import cassandra as client
from yearone.support.errors import DataRefusedError, SettingsError, YearoneError

pytestmark = pytest.mark.cassandra

RNG = random.Random(1)
EDGES = [(str(RNG.randrange(60)), str(RNG.randrange(60))) for _ in range(400)]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with (
        running_cassandra(tmp_path_factory.mktemp("cassandra")) as port,
        Cluster(port=port) as nodes,
    ):
        session = nodes.connect()
        session.default_timeout = 60
        session.execute(
            "CREATE KEYSPACE social WITH replication = "
            "{'class': 'NetworkTopologyStrategy', 'datacenter1': 1}"
        )
        session.set_keyspace("social")
        session.execute(
            "CREATE TABLE Contacts (user text, contact text, at int, PRIMARY KEY (user, contact))"
        )
        execute_concurrent_with_args(
            session, "INSERT INTO Contacts (user, contact) VALUES (%s, %s)", EDGES
        )
        session.url = f"cassandra://127.0.0.1:{port}/social"
        yield session


def stored(db, table):
    rows = db.execute(f"SELECT user_a, user_b, mutual_count, mutual FROM {table}")
    return sorted(
        (str(a), str(b), count, sorted(map(str, both or ()))) for a, b, count, both in rows
    )


def test_a_row_an_edge_to_a_new_table_and_again_after_a_change(db, office, monkeypatch):
    monkeypatch.setattr(client, "PAGE_ROWS", 7)
    monkeypatch.setattr(client, "ROWS_A_SPLIT", 30)
    source = f"contacts={db.url}/Contacts?dc=datacenter1&consistency=local_one"
    command = [
        "job",
        "run",
        "mutual_contacts",
        "--input",
        source,
        "--output",
        f"{db.url}/MutualContacts",
    ]

    assert office.says(*command).endswith(f"rows to {db.url}/MutualContacts\n")
    assert stored(db, "MutualContacts") == sorted(mutual_contacts_of(EDGES))

    gone = [edge for edge in EDGES if "7" in edge]
    execute_concurrent_with_args(db, "DELETE FROM Contacts WHERE user = %s AND contact = %s", gone)
    assert office.says(*command).endswith(f"rows to {db.url}/MutualContacts\n")
    assert stored(db, "MutualContacts") == sorted(mutual_contacts_of(set(EDGES) - set(gone)))


def test_a_row_a_user_to_a_table_of_numbers(db, office):
    db.execute("CREATE TABLE people (id int PRIMARY KEY, knows set<int>)")
    db.execute(
        "CREATE TABLE pairs (user_a int, user_b int, mutual_count int, mutual set<int>, "
        "PRIMARY KEY ((user_a, user_b)))"
    )
    for user in range(61):
        known = {int(b) for a, b in EDGES if a == str(user)}
        db.execute("INSERT INTO people (id, knows) VALUES (%s, %s)", (user, known))

    jobs.run(
        "mutual_contacts", {"contacts": f"{db.url}/people"}, f"{db.url}/pairs", home=office.home
    )

    assert stored(db, "pairs") == sorted(mutual_contacts_of(EDGES))


def test_what_would_go_wrong_is_named_and_nothing_is_lost(db, office):
    db.execute(
        "CREATE TABLE narrow (user_a text PRIMARY KEY, "
        "user_b text, mutual_count int, mutual list<text>)"
    )
    contacts, file = f"{db.url}/contacts", office.folder / "out.csv"
    for source, target, error, cause in [
        (f"{db.url}/absent", file, SettingsError, "no table"),
        (f"{contacts}?consistency=most", file, SettingsError, "LOCAL_QUORUM"),
        (f"{contacts}?consistency=three", file, YearoneError, "THREE"),
        (f"{contacts}?dc=analytics", file, YearoneError, "data centre analytics"),
        (contacts.replace("//", "//me:secret@"), file, SettingsError, "YEARONE_CASSANDRA_PASSWORD"),
        (contacts, contacts, SettingsError, "exactly the columns"),
        (contacts, f"{db.url}/narrow", DataRefusedError, "would lose rows"),
    ]:
        with pytest.raises(error, match=cause):
            jobs.run("mutual_contacts", {"contacts": source}, target, home=office.home)
    assert db.execute("SELECT count(*) FROM contacts").one()[0] > 300
    assert stored(db, "narrow") == []
