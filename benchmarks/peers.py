"""The programs that chatview is compared with, each installed apart under the work folder."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import BenchmarkError, Measured, measure, require_all

VERSIONS = {"whatstk": "0.9.1", "chat-miner": "0.6.0", "chat-analytics": "1.1.2"}
_READERS = {
    "whatstk": (
        "import sys; from whatstk import df_from_whatsapp;"
        "print(len(df_from_whatsapp(sys.argv[1], max_size=None)))"
    ),
    "chat-miner": (
        "import sys; from chatminer.chatparsers import WhatsAppParser;"
        "parser = WhatsAppParser(sys.argv[1]); parser.parse_file();"
        "print(len(parser.parsed_messages.get_df()))"
    ),
}


def read_with(name: str, work: Path, chat: Path, messages: int) -> Measured:
    """Load a WhatsApp export into a data frame with whatstk or chat-miner."""
    home = work / "peers" / name
    python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
    _install_once(
        home,
        [sys.executable, "-m", "venv", home],
        [python, "-m", "pip", "install", f"{name}=={VERSIONS[name]}"],
    )
    measured = measure([python, "-c", _READERS[name], chat])
    require_all(name, int(measured.output.split()[-1]), messages)
    return measured


def chat_analytics(work: Path, chat: Path, messages: int) -> Measured:
    """Build chat-analytics' report of a Telegram export."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        raise BenchmarkError("chat-analytics needs node and npm on the PATH")
    home = work / "peers" / "chat-analytics"
    _install_once(home, [npm, "install", "--prefix", home, f"chat-analytics@{VERSIONS['chat-analytics']}"])
    script = home / "node_modules/chat-analytics/dist/lib/CLI.js"
    measured = measure([node, script, "-p", "telegram", "-i", chat.as_posix(), "-o", home / "report.html"])
    found = re.search(r"\[\*\] (\d+) messages", measured.output)
    require_all("chat-analytics", int(found[1]) if found else 0, messages)
    return measured


def _install_once(home: Path, *commands: Sequence[object]) -> None:
    done = home / f"installed-{VERSIONS[home.name]}"
    if not done.exists():
        print(f"Installing {home.name}", file=sys.stderr)
        for command in commands:
            measure(command)
        done.touch()
