"""An independent OAI-PMH provider: the `oaipmh` package over indexed SQLite. The benchmark uses it
too."""

import json
import os
import sqlite3
from datetime import datetime
from urllib.parse import parse_qsl

from oaipmh import common, error, metadata, server

SCHEMA = """
create table records (
    position integer primary key, identifier text unique, datestamp text, sets text, fields text);
create index by_date on records (datestamp, position);
"""


def create(path, records):
    """Each record is (identifier, datestamp, sets, fields or None for a deletion)."""
    with sqlite3.connect(path) as database:
        database.executescript(SCHEMA)
        rows = (
            (name, stamp, json.dumps(sets), fields and json.dumps(fields))
            for name, stamp, sets, fields in sorted(records, key=lambda row: row[1])
        )
        database.executemany("insert into records values (null, ?, ?, ?, ?)", rows)


class Repository:
    def __init__(self, path, sets):
        self.database, self.sets = sqlite3.connect(path, check_same_thread=False), sets
        self.identity = common.Identify(
            "Old & Trusted",
            "https://old.example.org/oai",
            "2.0",
            ["oai@example.org"],
            datetime(2000, 1, 1),
            "persistent",
            "YYYY-MM-DDThh:mm:ssZ",
            [],
            False,
        )

    def identify(self):
        return self.identity

    def listMetadataFormats(self, identifier=None):
        return [
            (
                "oai_dc",
                "http://www.openarchives.org/OAI/2.0/oai_dc.xsd",
                "http://www.openarchives.org/OAI/2.0/oai_dc/",
            )
        ]

    def listSets(self, cursor=0, batch_size=10):
        return [(spec, name, None) for spec, name in self.sets.items()][
            cursor : cursor + batch_size
        ]

    def select(self, condition, *values):
        for identifier, stamp, sets, fields in self.database.execute(
            f"select identifier, datestamp, sets, fields from records where {condition}", values
        ):
            header = common.Header(
                None, identifier, datetime.fromisoformat(stamp[:19]), json.loads(sets), not fields
            )
            yield header, fields and common.Metadata(None, json.loads(fields)), None

    def getRecord(self, metadataPrefix, identifier):
        for record in self.select("identifier = ?", identifier):
            return record
        raise error.IdDoesNotExistError(identifier)

    def listRecords(self, metadataPrefix, from_=None, cursor=0, batch_size=10, **_):
        if from_:
            return list(
                self.select(
                    "datestamp >= ? order by datestamp, position limit ? offset ?",
                    from_.isoformat(),
                    batch_size,
                    cursor,
                )
            )
        return list(self.select("position > ? order by position limit ?", cursor, batch_size))

    def listIdentifiers(self, **arguments):
        return [header for header, _, _ in self.listRecords(**arguments)]


def endpoint(path, sets, page_size):
    """Gives a function from a query string to the response."""
    registry = metadata.MetadataRegistry()
    registry.registerWriter("oai_dc", server.oai_dc_writer)
    provider = server.BatchingServer(
        Repository(path, sets), registry, resumption_batch_size=page_size
    )
    return lambda query: provider.handleRequest(dict(parse_qsl(query)))


def application():
    """For gunicorn."""
    respond = endpoint(os.environ["PROVIDER_DATABASE"], {}, 100)

    def serve(request, start):
        body = respond(request["QUERY_STRING"])
        start(
            "200 OK",
            [("Content-Type", "text/xml; charset=utf-8"), ("Content-Length", str(len(body)))],
        )
        return [body]

    return serve
