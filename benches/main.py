"""Measures oai-static beside its baselines, and prints medians and ratios as Markdown."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import building
import deciding
import editing
import publishing
import scanning
import searching
import serving
import shared_hosting

PARTS = {
    "build": building.builds,
    "formats": building.with_formats,
    "edit": editing.edits,
    "actions": editing.actions,
    "decide": deciding.decide,
    "traffic": editing.traffic,
    "line": publishing.line,
    "scans": scanning.scans,
    "hosting": shared_hosting.shared_hosting,
    "memory": publishing.memory,
    "disk": building.on_disk,
    "scale": building.scale,
    "shapes": building.shapes,
    "page": searching.catalogue,
    "serve": serving.serve,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument(
        "--records",
        type=int,
        default=100_000,
        help="`scale` takes ten times as many, and 5 KB of RAM disk for each",
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--ram-disk", type=Path, default=Path("/dev/shm"))
    options = parser.parse_args()
    print(
        f"{options.records:,} records, {os.cpu_count()} processors, {platform.machine()}, "
        f"medians of {options.runs} runs\n"
    )
    print("| Measure | Result | Baseline | Ratio |\n|---|---|---|---|")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory(
            dir=building.PROJECT / "target" if name == "disk" else options.ram_disk
        ) as folder:
            Path(folder).chmod(0o755)
            for row in PARTS[name](Path(folder), options.records, options.runs):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
