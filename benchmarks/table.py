"""The hardware line and the Markdown table of results."""

import platform
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.measure import Measured
from chatview.version import __version__

HEADER = (
    "| Measurement | Wall s | CPU s | Peak MB | Result | Target | Met |\n"
    "| --- | ---: | ---: | ---: | --- | --- | --- |"
)


@dataclass(frozen=True)
class Row:
    name: str
    process: Measured | None
    result: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        run = self.process
        costs = (f"{run.wall_s:.2f}", f"{run.cpu_s:.2f}", f"{run.peak_mb:,.0f}") if run else ("", "", "")
        verdict = {None: "", True: "yes", False: "**no**"}[self.met]
        return f"| {' | '.join((self.name, *costs, self.result, self.target, verdict))} |"


def hardware() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(models, platform.processor() or platform.machine())}, {psutil.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}, "
        f"load {psutil.getloadavg()[0]:.1f} at the start; "
        f"Python {platform.python_version()}, chatview {__version__}"
    )
