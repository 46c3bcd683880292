"""Neither server can compare numbers, so the site's files do it with patterns. Here they meet
Python's <=."""

import random

import pytest
from harvester import send
from hosting import publish
from tool import SAMPLE


def near(rng, number):
    """Equal to it, or different from some digit on."""
    keep = rng.randint(0, len(number))
    return number[:keep] + "".join(
        rng.choice(rng.choice(["09", "0123456789"])) for _ in number[keep:]
    )


@pytest.mark.parametrize("host", ["nginx", "apache"])
@pytest.mark.parametrize(
    ("pattern", "count", "digits"), [("order", 2, 14), ("order", 2, 24), ("within", 3, 14)]
)
def test_the_patterns_order_numbers(servers, host, pattern, count, digits):
    rng, site = random.Random(digits * count), publish(servers, host, SAMPLE)
    seeds = ("".join(rng.choices("0123456789", k=digits)) for _ in range(3000))
    cases = [[near(rng, seed) for _ in range(count)] for seed in seeds]
    tests = (
        f'<!--#if expr="{"x".join(case)}x0123456789 = /$oai_{pattern}/" -->'
        "1<!--#else -->0<!--#endif -->"
        for case in cases
    )
    # The tests take the place of a look-up, so they run with the patterns that the rules set.
    (site.live / "oai-data/lookup/lists.xml").write_text(f"[{''.join(tests)}]")
    body = send(f"{site.url}?verb=ListRecords&metadataPrefix=oai_dc&from=2000-01-01").body.decode()
    results = body[body.index("[") + 1 : body.index("]")]
    assert [
        case
        for case, got in zip(cases, results, strict=True)
        if (got == "1") != (case == sorted(case))
    ] == []
    assert 300 < results.count("1") < 2700
