"""Judges records as their aggregator would. It loads nothing from the network.

Without --standards it looks only for each format's mandatory fields. That option names a folder
with the makers' own `schemas/` and `vocab/`, by which it also judges:

edm           Europeana's XSD and SHACL shapes, and its list of rights statements
mods          the MODS schema
marc21        the MARCXML schema
oai_openaire  OpenAIRE's schema, which accepts an empty record
"""

import argparse
import collections
import csv
import os
import sys
import urllib.parse
import urllib.request
from pathlib import Path

from lxml import etree

PARSER = etree.XMLParser(no_network=True, resolve_entities=False)
NAMES = {
    "oai": "http://www.openarchives.org/OAI/2.0/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "edm": "http://www.europeana.eu/schemas/edm/",
    "ore": "http://www.openarchives.org/ore/terms/",
    "m": "http://www.loc.gov/mods/v3",
    "marc": "http://www.loc.gov/MARC21/slim",
    "dc": "http://purl.org/dc/elements/1.1/",
    "datacite": "http://datacite.org/schema/kernel-4",
    "oaire": "http://namespace.openaire.eu/schema/oaire/",
}
SCHEMAS = {
    "edm": "edm/EDM.xsd",
    "mods": "mods-3-7.xsd",
    "marc21": "MARC21slim.xsd",
    "oai_openaire": "openaire/openaire.xsd",
}
MANDATORY = {
    "edm": {
        "title or description": "edm:ProvidedCHO/dc:title | edm:ProvidedCHO/dc:description",
        "edm:type": "edm:ProvidedCHO/edm:type",
        "data provider": "ore:Aggregation/edm:dataProvider",
        "link": "ore:Aggregation/*[self::edm:isShownAt or self::edm:isShownBy]/@rdf:resource",
        "rights": "ore:Aggregation/edm:rights/@rdf:resource",
    },
    "mods": {
        "title": "m:titleInfo/m:title",
        "link to the item": "m:location/m:url[@access='object in context'][starts-with(., 'http')]",
        "rights": "m:accessCondition[@type='use and reproduction']",
        "institution as a note": "m:note[@type='ownership']",
        "institution as the record's source": "m:recordInfo/m:recordContentSource",
    },
    "marc21": {
        "001": "marc:controlfield[@tag='001']",
        "245": "marc:datafield[@tag='245']/marc:subfield[@code='a']",
    },
    "oai_openaire": {
        "title": "datacite:titles/datacite:title",
        "creator": "datacite:creators/datacite:creator/datacite:creatorName",
        "date of issue": "datacite:dates/datacite:date[@dateType='Issued']",
        "resource type": "oaire:resourceType[@uri]",
        "identifier": "datacite:identifier",
        "access right": "datacite:rights[@rightsURI]",
    },
}


def harvest(url, prefix):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    arguments = {"metadataPrefix": prefix}
    while arguments:
        root = etree.parse(
            opener.open(
                f"{url}?{urllib.parse.urlencode({'verb': 'ListRecords', **arguments})}", timeout=30
            ),
            PARSER,
        )
        for error in root.iterfind("oai:error", NAMES):
            sys.exit(f"{error.get('code')}: {error.text}")
        for record in root.iterfind("oai:ListRecords/oai:record[oai:metadata]", NAMES):
            payload = record.find("oai:metadata/*", NAMES)
            yield (
                record.findtext("oai:header/oai:identifier", namespaces=NAMES),
                etree.fromstring(etree.tostring(payload, with_tail=False), PARSER),
            )
        token = root.findtext("oai:ListRecords/oai:resumptionToken", namespaces=NAMES)
        arguments = token and {"resumptionToken": token}


class Europeana:
    def __init__(self, standards):
        import rdflib
        from rdflib.namespace import OWL, RDF, RDFS, SH

        with open(standards / "vocab/dpla-rights.tsv") as table:
            self.rights = {
                row["uri"]
                for row in csv.DictReader(table, delimiter="\t")
                if row["europeana"] == "yes"
            }
        self.classes = rdflib.Graph().parse(
            standards / "schemas/edm/shacl/edm_ext_class_definitions.ttl"
        )
        self.shapes = shapes = rdflib.Graph().parse(
            standards / "schemas/edm/shacl/edm_ext_shacl_shapes.ttl"
        )
        # Europeana runs an OWL reasoner over the shapes; owl:hasValue is all that they need of it.
        for shape, kind in list(shapes.subject_objects(RDF.type)):
            for restriction in list(shapes.transitive_objects(kind, RDFS.subClassOf)):
                for name in list(shapes.objects(restriction, OWL.onProperty)):
                    for value in list(shapes.objects(restriction, OWL.hasValue)):
                        shapes.add((shape, name, value))
        # One published path is a list of one, which pyshacl refuses.
        for shape, path in list(shapes.subject_objects(SH.path)):
            if shapes.value(path, RDF.rest) == RDF.nil:
                shapes.set((shape, SH.path, shapes.value(path, RDF.first)))

    def rights_faults(self, record):
        stated = record.xpath("ore:Aggregation/edm:rights/@rdf:resource", namespaces=NAMES)
        return [
            f"Europeana does not take the rights statement {uri}"
            for uri in stated
            if uri not in self.rights
        ]

    def shape_faults(self, record):
        import pyshacl
        import rdflib
        from rdflib.namespace import SH

        data = (
            rdflib.Graph().parse(
                data=etree.tostring(record), format="xml", publicID="http://example.org/"
            )
            + self.classes
        )
        _, report, _ = pyshacl.validate(data, shacl_graph=self.shapes, advanced=True)
        violations = [
            result
            for result in report.objects(None, SH.result)
            if report.value(result, SH.resultSeverity) == SH.Violation
        ]
        return [
            f"{report.value(result, SH.resultMessage)} "
            f"[{report.value(result, SH.resultPath) or ''}]"
            for result in violations
        ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("prefix", choices=SCHEMAS)
    parser.add_argument("where", nargs="+", help="a base URL, or files of one record each")
    parser.add_argument("--expect", type=int, help="how many live records there must be")
    parser.add_argument(
        "--shapes",
        type=int,
        default=30,
        help="how many records, evenly spread, get the slow SHACL check",
    )
    parser.add_argument("--standards", type=Path, help="a folder with schemas/ and vocab/")
    options = parser.parse_args()
    standards, schema, europeana = options.standards, None, None
    if standards:
        # libxml2 reads this when it first loads a schema.
        os.environ["XML_CATALOG_FILES"] = str(standards / "schemas/catalog.xml")
        schema_file = standards / "schemas" / SCHEMAS[options.prefix]
        schema = etree.XMLSchema(etree.parse(str(schema_file), PARSER))
        europeana = Europeana(standards) if options.prefix == "edm" else None
    else:
        print("left out: the format's own schema and rules, which need --standards")
    if "://" in options.where[0]:
        records = list(harvest(options.where[0], options.prefix))
    else:
        records = [(path, etree.parse(path, PARSER).getroot()) for path in options.where]
    step = max(1, len(records) // options.shapes)
    faults = collections.defaultdict(list)
    for number, (name, record) in enumerate(records):
        found = [] if not schema or schema.validate(record) else [schema.error_log[0].message]
        found += [
            f"no {what}"
            for what, path in MANDATORY[options.prefix].items()
            if not record.xpath(f"{path}[normalize-space()]", namespaces=NAMES)
        ]
        if europeana:
            found += europeana.rights_faults(record) + (
                europeana.shape_faults(record) if number % step == 0 and not found else []
            )
        for fault in set(found):
            faults[fault[:240]].append(name)
    for fault, names in sorted(faults.items(), key=lambda item: -len(item[1]))[:20]:
        print(f"{len(names)}x {fault}  <- {names[0]}")
    refused = {name for names in faults.values() for name in names}
    print(
        f"{options.prefix}: {len(records) - len(refused)}/{len(records)} accepted"
        + (f", {options.expect} expected" if options.expect else "")
    )
    sys.exit(bool(refused) or not records or options.expect not in (None, len(records)))


if __name__ == "__main__":
    main()
