"""A strict little harvester, which sends queries exactly as they are written."""

import http.client
import xml.etree.ElementTree as ET
from collections import namedtuple
from urllib.parse import urlencode, urlsplit

OAI = "{http://www.openarchives.org/OAI/2.0/}"
Record = namedtuple("Record", "identifier datestamp sets deleted values")


def send(url, method="GET", body=None, headers=None):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)
    connection.request(method, url[url.index("/", len("http://")) :], body, headers or {})
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def record_of(element):
    header = element if element.tag == OAI + "header" else element.find(OAI + "header")
    values = tuple(
        (field.tag.rpartition("}")[2], "".join(field.itertext()))
        for field in element.findall(OAI + "metadata/*/*")
    )
    sets = tuple(sorted(spec.text for spec in header.findall(OAI + "setSpec")))
    return Record(
        header.findtext(OAI + "identifier"),
        header.findtext(OAI + "datestamp"),
        sets,
        "status" in header.attrib,
        values,
    )


def outcome(root):
    """The error's code, or else the verb."""
    return root[-1].get("code") or root[-1].tag.removeprefix(OAI)


class Harvester:
    def __init__(self, url):
        self.url = url

    def raw(self, query, post=False):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        response = (
            send(self.url, "POST", query.encode(), form) if post else send(f"{self.url}?{query}")
        )
        assert response.status == 200, (query, response.status, response.body)
        assert response.getheader("Content-Type").lower() == "text/xml; charset=utf-8"
        assert b"<!--" not in response.body, response.body
        root = ET.fromstring(response.body)
        assert len(root) == 3 and not "".join(part.tail or "" for part in root).strip(), (
            response.body
        )
        return root

    def ask(self, verb, post=False, **arguments):
        return self.raw(urlencode({"verb": verb, **arguments}), post)

    def pages(self, verb, **arguments):
        root = self.ask(verb, **arguments)
        while outcome(root) != "noRecordsMatch":
            assert outcome(root) == verb
            items = [item for item in root[-1] if item.tag != OAI + "resumptionToken"]
            assert items
            yield items
            token = root[-1].findtext(OAI + "resumptionToken")
            if not token:
                return
            root = self.ask(verb, resumptionToken=token)

    def records(self, verb="ListRecords", prefix="oai_dc", **selection):
        return [
            record_of(item)
            for page in self.pages(verb, metadataPrefix=prefix, **selection)
            for item in page
        ]

    def sets(self):
        return {
            item.findtext(OAI + "setSpec"): item.findtext(OAI + "setName")
            for page in self.pages("ListSets")
            for item in page
        }
