"""What the page's catalogue costs a visitor, a publish and a build."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import archive
from browser import Browser, chromium
from building import Cost, Row, build, changed_since, files, medians, timed
from servers import Servers, free_port

LOADED = """performance.getEntries().filter((one) => "transferSize" in one).reduce(
  ([sent, unpacked], one) => [sent + one.transferSize, unpacked + one.decodedBodySize], [0, 0])"""


def loaded(browser: Browser) -> tuple[int, int]:
    """The bytes that nginx has sent since the page was opened, and the same unpacked."""
    sent, unpacked = browser.evaluate(LOADED)
    return sent, unpacked


def searches(folder: Path, name: str, words: list[str]) -> Iterator[Row]:
    """Each is the first thing that a visitor opens, so the page itself counts too."""
    alone, with_counts = [], []
    with Servers() as servers, chromium() as browser:
        servers.nginx(port := free_port(), folder, f'include "{folder}/oai/hosts/nginx.conf";')
        browser.do("await page.addInitScript('performance.setResourceTimingBufferSize(1e4)')")
        for pair in words:
            for narrowing in ["decade=1910", "set=fonds-1", "type=Text"]:
                browser.open(f"http://127.0.0.1:{port}/oai/index.html?q={pair}&{narrowing}")
                assert len(browser.cards()) > 1 and not browser.texts(".notice")
                alone.append(loaded(browser))
                browser.unfold("subject")
                with_counts.append(loaded(browser))
    for what, sizes in [("two words and a filter", alone), ("with subjects counted", with_counts)]:
        sent, unpacked = (max(column) / 1000 for column in zip(*sizes, strict=True))
        yield f"{name}: {what}", f"{sent:.0f} KB", f"unpacked: {unpacked:.0f} KB", ""


def changes(folder: Path, name: str) -> Iterator[Row]:
    edits: dict[str, Callable[[Path], None]] = {"edited": archive.edit, "added": archive.add}
    for what, edit in edits.items():
        before = files(folder)
        edit(folder / "source")
        build(folder, fresh=False)
        yield f"{name}: one record {what}", changed_since(before, folder), "", ""


def rebuild_without(folder: Path, pattern: str) -> Cost:
    """The rebuild has to make these files of the catalogue, and nothing else."""
    for file in (folder / "oai/oai-data/page").glob(pattern):
        file.unlink()
    return build(folder, fresh=False)


def catalogue(folder: Path, records: int, runs: int) -> Iterator[Row]:
    rare = archive.VARIED_WORDS
    for name, is_varied, words in [
        ("16 words", False, ["harbour+letter", "mill+voyage"]),
        ("Varied", True, [f"{rare[0]}+{rare[1]}", f"{rare[20]}+{rare[60]}"]),
    ]:
        archive.as_yaml(folder / "source", records, is_varied=is_varied)
        fresh, again, remade = medians(
            runs,
            lambda: build(folder),
            lambda: rebuild_without(folder, "catalogue.json"),
            lambda: rebuild_without(folder, "*"),
        )
        cost = Cost(remade.seconds - again.seconds, 0)
        yield timed(f"{name}: making the catalogue", cost, "a fresh build", fresh)
        yield from searches(folder, name, words)
        yield from changes(folder, name)
        shutil.rmtree(folder / "source")
