"""The edge function against origins that behave as S3 and its like do."""

import pytest
from archives import configure, local, write
from harvester import Harvester, outcome, send
from servers import free_port
from tool import SAMPLE, run


@pytest.fixture(params=["worker.mjs", "lambda.mjs"])
def edge(request, servers, tmp_path):
    """A site of deep look-ups behind a bucket that says 403 for a missing key."""
    write(
        configure(tmp_path, page_size=2),
        [{"id": f"R{number}", "title": "t", "sets": [f"s{number % 70}"]} for number in range(300)],
    )
    site, port, origin = servers.folder(), free_port(), {"reads": 0, "status": None}
    run("build", tmp_path, "--out", site)

    def answer(request, _):
        origin["reads"] += 1
        file = site / request.path.removeprefix("/oai/")
        return (
            (origin["status"], {}, b"")
            if origin["status"]
            else (200, {}, file.read_bytes())
            if file.is_file()
            else (403, {}, b"denied")
        )

    servers.node(
        request.param, port, site, servers.mock(answer) + "/oai" * (request.param == "worker.mjs")
    )
    return Harvester(f"http://127.0.0.1:{port}/oai"), origin


def test_at_most_four_reads_and_never_an_oai_error_for_a_failure(edge):
    harvester, origin = edge
    listing = "verb=ListRecords&metadataPrefix="
    token = harvester.raw(listing + "oai_dc")[-1][-1].text
    cases = {
        listing + "oai_dc&from=2001-01-01": "ListRecords",
        listing + "oai_dc&set=s77": "noRecordsMatch",
        listing + "nope&set=s1": "cannotDisseminateFormat",
        f"verb=ListRecords&resumptionToken={token[:-1]}4": "ListRecords",
        f"verb=ListRecords&resumptionToken={'0' * 16}{token[16:]}": "badResumptionToken",
        "verb=GetRecord&metadataPrefix=oai_dc&identifier=" + local("R7"): "GetRecord",
        "verb=ListMetadataFormats&identifier=" + local("R7"): "ListMetadataFormats",
        "verb=GetRecord&metadataPrefix=oai_dc&identifier=" + local("R777"): "idDoesNotExist",
    }
    for query, expected in cases.items():
        origin.update(reads=0, status=None)
        assert (outcome(harvester.raw(query)), origin["reads"] <= 4) == (expected, True), query
        for origin["status"] in [403, 404, 500]:
            response = send(f"{harvester.url}?{query}")
            assert (response.status, response.getheader("Retry-After")) == (503, "60")


def test_the_module_is_the_same_for_all_data(tmp_path):
    write(configure(tmp_path / "other"), [{"id": 1, "title": "t"}])
    for source, site in [(SAMPLE, "a"), (tmp_path / "other", "b")]:
        run("build", source, "--out", tmp_path / site)
    assert (tmp_path / "a/hosts/oai-edge.mjs").read_bytes() == (
        tmp_path / "b/hosts/oai-edge.mjs"
    ).read_bytes()
