"""The checkers must be able to fail."""

import pytest
from hosting import publish
from tool import SAMPLE, accepted, conform, needs_shared

EMPTY = {
    "edm": '<RDF xmlns="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>',
    "mods": '<mods xmlns="http://www.loc.gov/mods/v3"><note>n</note></mods>',
    "marc21": '<record xmlns="http://www.loc.gov/MARC21/slim"/>',
    "oai_openaire": '<resource xmlns="http://namespace.openaire.eu/schema/oaire/"/>',
}


@pytest.mark.parametrize("prefix", EMPTY)
def test_a_record_without_its_mandatory_fields_is_refused(tmp_path, prefix):
    (tmp_path / "record.xml").write_text(EMPTY[prefix])
    assert accepted(prefix, tmp_path / "record.xml")[:2] == (0, 1)


def test_an_endpoint_that_has_lost_its_items_does_not_conform(servers):
    site = publish(servers, "nginx", SAMPLE)
    for item in (site.live / "oai-data/items").rglob("*.xml"):
        item.unlink()
    with pytest.raises(AssertionError, match="items: "):
        conform(site.url, "--queries", 20)


@needs_shared
def test_the_checkers_also_validate_against_the_schemas(servers):
    assert "; schema " in conform(publish(servers, "nginx", SAMPLE).url, "--queries", 1)
