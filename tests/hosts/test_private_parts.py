"""What is left of a record without its private parts is valid against its schema."""

import pytest
from archives import configure
from harvester import send
from hosting import publish
from tool import is_valid, needs_shared

MODS = """<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo><title>Mill</title></titleInfo>
<abstract shareable="no">SECRET</abstract>
<physicalDescription><note type="private">SECRET</note></physicalDescription>
<location><holdingSimple><copyInformation><note type="nonpublic">SECRET</note></copyInformation>
</holdingSimple></location></mods>"""
MARC = """<record xmlns="http://www.loc.gov/MARC21/slim"><leader>00000nam a2200000 i 4500</leader>
<datafield tag="245" ind1="0" ind2="0"><subfield code="a">Mill</subfield></datafield>
<datafield tag="541" ind1="0" ind2=" "><subfield code="a">SECRET</subfield></datafield>
<datafield tag="852" ind1=" " ind2=" "><subfield code="x">SECRET</subfield></datafield></record>"""
METS = f"""<mets xmlns="http://www.loc.gov/METS/">
<dmdSec ID="a"><mdWrap MDTYPE="MODS"><xmlData>{MODS}</xmlData></mdWrap></dmdSec>
<dmdSec ID="b"><mdWrap MDTYPE="MODS"><xmlData><mods xmlns="http://www.loc.gov/mods/v3">
<abstract shareable="no">SECRET</abstract></mods></xmlData></mdWrap></dmdSec>
<structMap><div DMDID="a b"><div DMDID="b" LABEL="SECRET"/></div></structMap></mets>"""


@needs_shared
@pytest.mark.parametrize(
    ("prefix", "xml"), [("mods", MODS), ("marc21", MARC), ("mets", METS)], ids=lambda text: text[:6]
)
def test_the_rest_is_valid(servers, tmp_path, prefix, xml):
    (configure(tmp_path) / "a.xml").write_text(xml)
    assert is_valid(tmp_path / "a.xml", "response-all-formats.xsd")
    site = publish(servers, "nginx", tmp_path)
    response = send(f"{site.url}?verb=ListRecords&metadataPrefix={prefix}").body
    (tmp_path / "response").write_bytes(response)
    assert b"Mill" in response and b"SECRET" not in response
    assert is_valid(tmp_path / "response", "response-all-formats.xsd")
