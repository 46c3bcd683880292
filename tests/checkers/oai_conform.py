"""Checks a running OAI-PMH 2.0 endpoint on this machine for exact answers.

It harvests everything once, takes that as the repository's content, and then checks seeded random
requests against what the protocol says they must return. It knows nothing of the source files, so
give --expect and compare values yourself. With --schemas it needs xmllint.

It exits 1 if any check fails, or if the repository holds no record to check.
"""

import argparse
import datetime as dt
import http.client
import os
import random
import re
import subprocess
import sys
import tempfile
import urllib.parse
import xml.etree.ElementTree as ET
from collections import Counter, namedtuple
from pathlib import Path

OAI = "{http://www.openarchives.org/OAI/2.0/}"
OAI_DC = "{http://www.openarchives.org/OAI/2.0/oai_dc/}dc"
LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
OAI_LOCATION = (
    "http://www.openarchives.org/OAI/2.0/ http://www.openarchives.org/OAI/2.0/OAI-PMH.xsd"
)

SECONDS = "%Y-%m-%dT%H:%M:%SZ"
MAX_PAGES = 20_000
MAX_VALIDATED = 1_500

Header = namedtuple("Header", "identifier datestamp sets deleted")


class Wrong(Exception):
    """An answer that breaks the protocol."""


def require(holds, message):
    if not holds:
        raise Wrong(message)


def quote(text, safe=""):
    return urllib.parse.quote(text, safe=safe)


# The spellings of one value that harvesters put on the wire.
ENCODINGS = [
    quote,
    lambda text: quote(text, safe=":/,!*'()@$"),
    lambda text: quote(text, safe="/,").replace(".", "%2E").replace("~", "%7E"),
    lambda text: re.sub("%[0-9A-F]{2}", lambda m: m[0].lower(), quote(text)),
]


def header_of(element):
    header = element if element.tag == OAI + "header" else element.find(OAI + "header")
    return Header(
        header.findtext(OAI + "identifier"),
        header.findtext(OAI + "datestamp"),
        tuple(sorted(s.text for s in header.findall(OAI + "setSpec"))),
        header.get("status") == "deleted",
    )


def content_of(record):
    parts = record.findall(OAI + "metadata") + record.findall(OAI + "about")
    return [ET.tostring(child) for part in parts for child in part]


def errors_of(root):
    return {error.get("code") for error in root.findall(OAI + "error")}


def instant(stamp, end_of_day=False):
    return stamp if "T" in stamp else stamp + ("T23:59:59Z" if end_of_day else "T00:00:00Z")


def in_set(header, spec):
    return any(s == spec or s.startswith(spec + ":") for s in header.sets)


class Endpoint:
    """Sends requests, and checks what every response must satisfy."""

    def __init__(self, options, rng, scratch):
        self.url = urllib.parse.urlsplit(options.url)
        if self.url.scheme != "http" or self.url.hostname not in ("127.0.0.1", "localhost", "::1"):
            sys.exit("oai-conform: give an http:// URL on this machine's loopback address")
        self.options, self.rng, self.scratch = options, rng, scratch
        self.saved = {}
        self.last = ""

    def raw(self, query, post=False):
        self.last = ("POST " if post else "GET ") + query[:300]
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=30)
        if post:
            form = {"Content-Type": "application/x-www-form-urlencoded"}
            connection.request("POST", self.url.path, query, form)
        else:
            connection.request("GET", self.url.path + ("?" + query if query else ""))
        response = connection.getresponse()
        body = response.read()
        connection.close()
        require(response.status == 200, f"HTTP {response.status}")
        kind = response.getheader("Content-Type", "")
        require(kind.startswith("text/xml"), f"Content-Type is {kind!r}")
        if len(self.saved) < MAX_VALIDATED:
            path = self.scratch / f"{len(self.saved)}.xml"
            path.write_bytes(body)
            self.saved[str(path)] = self.last
        root = ET.fromstring(body)
        require(
            root.get(LOCATION) == OAI_LOCATION, "the root's schemaLocation is not the standard pair"
        )
        if errors_of(root) & {"badVerb", "badArgument"}:
            require(
                not root.find(OAI + "request").attrib, "arguments echoed on badVerb or badArgument"
            )
        if not self.options.no_echo:
            sent = dt.datetime.strptime(root.findtext(OAI + "responseDate"), SECONDS)
            age = dt.datetime.now(dt.timezone.utc) - sent.replace(tzinfo=dt.timezone.utc)
            require(abs(age.total_seconds()) < 120, f"responseDate is {sent}")
        return root

    def ask(self, arguments):
        pairs = list(arguments.items())
        self.rng.shuffle(pairs)
        encode = self.rng.choice(ENCODINGS)
        post = not self.options.no_post and self.rng.random() < 0.25
        root = self.raw("&".join(f"{key}={encode(value)}" for key, value in pairs), post)
        echoed = root.find(OAI + "request").attrib
        if not self.options.no_echo and (echoed or not errors_of(root)):
            require(echoed == arguments, f"request element says {echoed}")
        return root

    def walk(self, arguments):
        """Return the items of a whole list; none for noRecordsMatch."""
        verb, items, sizes = arguments["verb"], [], set()
        for page in range(MAX_PAGES):
            root = self.ask(arguments)
            if page == 0 and errors_of(root) in ({"noRecordsMatch"}, {"noSetHierarchy"}):
                return []
            require(not errors_of(root), f"error {errors_of(root)} on page {page + 1}")
            body = root.find(OAI + verb)
            require(body is not None, f"no {verb} element")
            token = body.find(OAI + "resumptionToken")
            found = [child for child in body if child is not token]
            require(found, "a page with no item")
            require(page == 0 or token is not None, "a split list ends without an empty token")
            if token is not None:
                require(page > 0 or token.text, "an unsplit list has an empty token")
                require(int(token.get("cursor", len(items))) == len(items), "wrong cursor")
                sizes.add(token.get("completeListSize"))
            items += found
            if token is None or not token.text:
                require(
                    sizes <= {None, str(len(items))},
                    f"completeListSize {sizes} for {len(items)} items",
                )
                return items
            arguments = {"verb": verb, "resumptionToken": token.text}
        raise Wrong("the list does not end")


class Suite:
    def __init__(self, endpoint, rng):
        self.endpoint, self.rng = endpoint, rng
        self.tally, self.failures = Counter(), []
        identify = endpoint.ask({"verb": "Identify"}).find(OAI + "Identify")
        self.seconds = "T" in identify.findtext(OAI + "granularity")
        self.earliest = identify.findtext(OAI + "earliestDatestamp")
        self.deleted_policy = identify.findtext(OAI + "deletedRecord")
        self.sets = [s.findtext(OAI + "setSpec") for s in endpoint.walk({"verb": "ListSets"})]
        self.records = {}
        for format_ in endpoint.ask({"verb": "ListMetadataFormats"}).iter(OAI + "metadataFormat"):
            prefix, namespace = (
                format_.findtext(OAI + "metadataPrefix"),
                format_.findtext(OAI + "metadataNamespace"),
            )
            listed = endpoint.walk({"verb": "ListRecords", "metadataPrefix": prefix})
            payloads = [
                payload for record in listed for payload in record.findall(OAI + "metadata/*")
            ]
            require(
                all(namespace in p.get(LOCATION, "").split() for p in payloads),
                f"{prefix} lacks its schemaLocation",
            )
            roots = {payload.tag for payload in payloads}
            require(
                all(tag.startswith(f"{{{namespace}}}") for tag in roots), f"{prefix} holds {roots}"
            )
            require(prefix != "oai_dc" or roots <= {OAI_DC}, f"oai_dc holds {roots}")
            self.records[prefix] = [(header_of(r), content_of(r)) for r in listed]
        require(self.records.get("oai_dc"), "no oai_dc record to check")
        count = len(self.records["oai_dc"])
        require(endpoint.options.expect in (None, count), f"{count} oai_dc records")
        self.offered = [prefix for prefix, records in self.records.items() if records]

    def prefixes(self, item):
        root = self.endpoint.ask({"verb": "ListMetadataFormats", **item})
        return [element.text for element in root.iter(OAI + "metadataPrefix")]

    def run(self, group, check, *arguments):
        self.tally[group] += 1
        try:
            check(*arguments)
        except (Wrong, ET.ParseError, OSError, ValueError, http.client.HTTPException) as problem:
            self.failures.append((group, f"{problem}  <- {self.endpoint.last}"))

    def content(self, prefix):
        headers = [header for header, _ in self.records[prefix]]
        require(
            len({h.identifier for h in headers}) == len(headers), "an identifier is listed twice"
        )
        for header, content in self.records[prefix]:
            require(("T" in header.datestamp) == self.seconds, f"granularity of {header}")
            require(header.datestamp >= self.earliest, f"before earliestDatestamp: {header}")
            require(set(header.sets) <= set(self.sets), f"set missing from ListSets: {header}")
            require(header.deleted != bool(content), f"metadata and status disagree: {header}")
            require(
                not header.deleted or self.deleted_policy != "no", f"undeclared deletion: {header}"
            )

    def bound(self, prefix, seconds):
        stamp = instant(self.rng.choice(self.records[prefix])[0].datestamp)
        step = self.rng.choice([0, 0, 0, 1, 86_400, 40 * 86_400, 9_000 * 86_400])
        moment = dt.datetime.strptime(stamp, SECONDS) + dt.timedelta(
            seconds=step * self.rng.choice([-1, 1])
        )
        return moment.strftime(SECONDS if seconds else "%Y-%m-%d")

    def selection(self):
        rng = self.rng
        prefix = rng.choice(self.offered)
        seconds = self.seconds and rng.random() < 0.5
        low, high = sorted([self.bound(prefix, seconds), self.bound(prefix, seconds)])
        bounds = rng.choice(
            [
                {},
                {"from": low},
                {"until": high},
                {"from": low, "until": high},
                {"from": low, "until": high},
                {"from": low, "until": low},
            ]
        )
        arguments = {
            "verb": rng.choice(["ListRecords", "ListIdentifiers"]),
            "metadataPrefix": prefix,
            **bounds,
        }
        if self.sets and rng.random() < 0.5:
            arguments["set"] = rng.choice(self.sets)
        start, end = (
            instant(bounds.get("from", "0001-01-01")),
            instant(bounds.get("until", "9999-12-31"), True),
        )
        expected = Counter(
            header
            for header, _ in self.records[prefix]
            if start <= instant(header.datestamp) <= end
            and ("set" not in arguments or in_set(header, arguments["set"]))
        )
        got = Counter(map(header_of, self.endpoint.walk(arguments)))
        missing, extra = sum((expected - got).values()), sum((got - expected).values())
        require(got == expected, f"{missing} missing, {extra} extra for {arguments}")

    def item(self):
        prefix = self.rng.choice(self.offered)
        header, content = self.rng.choice(self.records[prefix])
        named = {"identifier": header.identifier}
        root = self.endpoint.ask({"verb": "GetRecord", "metadataPrefix": prefix, **named})
        record = root.find(f"{OAI}GetRecord/{OAI}record")
        require(record is not None, f"error {errors_of(root)}")
        require(
            (header_of(record), content_of(record)) == (header, content), "differs from ListRecords"
        )
        held = {
            p: h
            for p, records in self.records.items()
            for h, _ in records
            if h.identifier == header.identifier
        }
        live = {p for p, h in held.items() if not h.deleted}
        require(live <= set(self.prefixes(named)) <= set(held), "wrong formats for the item")
        for other in set(self.records) - set(held):
            root = self.endpoint.ask({"verb": "GetRecord", "metadataPrefix": other, **named})
            require(
                errors_of(root) == {"cannotDisseminateFormat"},
                f"got {errors_of(root) or 'a record'}",
            )

    def refusal(self, query, codes, post):
        got = errors_of(self.endpoint.raw(query, post))
        require(got & set(codes.split()), f"expected {codes}, got {got or 'no error'}")

    def refusals(self):
        known = quote(self.records["oai_dc"][0][0].identifier)
        lists = "verb=ListRecords&metadataPrefix=oai_dc&"
        get = "verb=GetRecord&metadataPrefix=oai_dc&identifier="
        cases = {
            "badVerb": [
                "",
                "junk",
                "verb=",
                "verb=junk",
                "verb=identify",
                "Verb=Identify",
                "xverb=Identify",
                "verb=Identify&verb=Identify",
            ],
            "badArgument": [
                "verb=Identify&x=1",
                "verb=Identify&metadataPrefix=oai_dc",
                "verb=ListSets&set=a",
                "verb=ListMetadataFormats&metadataPrefix=oai_dc",
                "verb=ListRecords",
                "verb=ListIdentifiers&from=2020-01-01",
                "verb=GetRecord&metadataPrefix=oai_dc",
                f"verb=GetRecord&identifier={known}",
                get,
                get + known + "&from=2020-01-01",
                "verb=ListRecords&metadataprefix=oai_dc",
                *(
                    lists + rest
                    for rest in [
                        "metadataPrefix=oai_dc",
                        "x=1",
                        f"identifier={known}",
                        "from=",
                        "from=junk",
                        "until=junk",
                        "from=2020",
                        "from=2020-1-1",
                        "from=2023-02-29",
                        "until=1900-02-29",
                        "until=2020-13-01",
                        "from=2020-04-31",
                        "from=2020-01-01T24:61:00Z",
                        "from=2020-01-01T00:00:00",
                        "from=2020-01-01T00:00:00%2B01:00",
                        "from=2020-01-01%0A",
                        "from=2021-01-01&until=2020-12-31",
                        "from=2002-02-05&until=2002-02-06T05:35:00Z",
                        "from=2020-01-01&from=2020-01-01",
                        *([] if self.seconds else ["from=2020-01-01T00:00:00Z"]),
                    ]
                ),
            ],
            "badArgument badResumptionToken": [
                lists + "resumptionToken=junk",
                "verb=ListRecords&resumptionToken=",
                "verb=ListRecords&resumptionToken=%22%3E%3Cx%26%FF",
            ],
            "badResumptionToken": [
                f"verb={verb}&resumptionToken={token}"
                for token in ("junk", "0")
                for verb in ("ListRecords", "ListIdentifiers")
            ],
            "cannotDisseminateFormat": [
                "verb=ListRecords&metadataPrefix=nope",
                "verb=ListIdentifiers&metadataPrefix=0",
                f"verb=GetRecord&metadataPrefix=..&identifier={known}",
                f"verb=GetRecord&metadataPrefix=nope&identifier={known}",
            ],
            "idDoesNotExist": [
                get + known + "zz9",
                get + "oai:none.example:1",
                get + "oai:none.example:a%26b%27c",
                f"verb=ListMetadataFormats&identifier={known}zz9",
            ],
            "badArgument idDoesNotExist": [
                get + odd
                for odd in [
                    "invalid%22id",
                    "%3Cb%3E",
                    "%FF",
                    "%00",
                    "%zz",
                    "%",
                    "a+b",
                    "0",
                    known + "%0A",
                    known + "/../x",
                    "..%2F..%2Fx",
                    "x" * 600,
                ]
            ],
            "noRecordsMatch": [
                lists + "until=0001-01-01",
                lists + "from=9999-12-31",
                lists + "until=1904-02-29",
            ],
            "noRecordsMatch" if self.sets else "noSetHierarchy": [
                lists + "set=no-such-set",
                lists + "set=0:0:0",
                *([] if "0" in self.sets else [lists + "set=0"]),
            ],
            "badArgument noRecordsMatch noSetHierarchy": [
                lists + "set=a%20b",
                lists + "set=..%2F..",
                lists + "set=%22%3C",
                lists + "set=..",
            ],
        }
        return [(query, codes) for codes, queries in cases.items() for query in queries]

    def schema(self, schemas):
        saved = self.endpoint.saved
        result = subprocess.run(
            ["xmllint", "--nonet", "--noout", "--schema", schemas / "response.xsd", *saved],
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, "XML_CATALOG_FILES": str(schemas / "catalog.xml")},
        )
        self.tally["schema"] = len(saved)
        reports = {}
        for line in result.stderr.splitlines():
            reports.setdefault(re.split("[: ]", line, maxsplit=1)[0], []).append(line)
        for path, request in saved.items():
            lines = reports.get(path, [f"{path}: not validated"])
            # A format whose schema is not loaded, such as TEI, is checked for its namespace alone.
            faults = [
                line
                for line in lines
                if line.startswith(path + ":") and "strict wildcard" not in line
            ]
            if faults:
                self.failures.append(("schema", f"{faults[0][len(path) :][:300]}  <- {request}"))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("url")
    parser.add_argument(
        "--expect", type=int, help="the number of oai_dc records, deleted ones included"
    )
    parser.add_argument(
        "--queries", type=int, default=300, help="random selections, and as many item look-ups"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--no-post", action="store_true", help="for a host that cannot read a request body"
    )
    parser.add_argument(
        "--no-echo",
        action="store_true",
        help="for a host that cannot fill in request and responseDate",
    )
    parser.add_argument("--schemas", type=Path, help="a folder with catalog.xml and the schemas")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        endpoint = Endpoint(options, rng, Path(scratch))
        try:
            suite = Suite(endpoint, rng)
        except (Wrong, ET.ParseError, OSError, ValueError, http.client.HTTPException) as problem:
            sys.exit(f"the first full harvest failed: {problem}  <- {endpoint.last}")
        for prefix in suite.offered:
            suite.run("content", suite.content, prefix)
        for query, codes in suite.refusals():
            for post in [False] if options.no_post else [False, True]:
                suite.run("errors", suite.refusal, query, codes, post)
        for _ in range(options.queries):
            suite.run("selections", suite.selection)
            suite.run("items", suite.item)
        if options.schemas:
            suite.schema(options.schemas)
        else:
            print("left out: validation against the schemas, which needs --schemas")
    failed = Counter(group for group, _ in suite.failures)
    for group in failed:
        for message in [m for g, m in suite.failures if g == group][:12]:
            print(f"{group}: {message}")
    print(
        "; ".join(
            f"{group} {total - failed[group]}/{total}" for group, total in suite.tally.items()
        )
    )
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
