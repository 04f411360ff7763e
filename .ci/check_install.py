"""Use an installed chatview and the example plug-in. Run with their Python, outside the checkout.

The argument is the path of the plug-in's sample.
"""

import json
import subprocess
import sys
from pathlib import Path

import networkx
from PySide6.QtGui import QImage

from chatview.data_files import data_path

SAMPLE = data_path("sample_data", "Water utility calls.csv")


def chatview(*arguments: str, sample: Path = SAMPLE) -> list[str]:
    command = [Path(sys.executable).with_name("chatview"), *arguments, sample]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.splitlines()


assert SAMPLE.is_relative_to(Path(sys.prefix).resolve()), f"{SAMPLE} is not part of the install"
for sample in json.loads(data_path("sample_data", "samples.json").read_bytes()):
    assert data_path("sample_data", sample["file"]).is_file(), f"{sample['file']} is not in the wheel"

entities = [json.loads(line) for line in chatview("table", "entities", "--json")]
types = {entity["type"] for entity in entities}
assert types >= {"PERSON", "ORG", "PLACE", "DATE"}, f"only {types} were found"

chatview("graph", "--kind", "semantic", "-o", "graph.graphml")
graph = networkx.read_graphml("graph.graphml")
kinds = {kind for _, kind in graph.nodes(data="kind")}
assert kinds == {"speaker", "entity", "topic", "conversation"}, f"the graph holds only {kinds}"
assert graph.number_of_edges() > 0, "the graph has no edges"

chatview("render", "--size", "1200x800", "-o", "window.png")
picture = QImage("window.png")
assert (picture.width(), picture.height()) == (1200, 800), f"the picture is {picture.size()}"
colours = {picture.pixel(x, y) for x in range(0, 1200, 4) for y in range(0, 800, 4)}
assert len(colours) > 200, f"the picture has only {len(colours)} colours"

log, only = Path(sys.argv[1]), ("--only", "calls")
calls = chatview("table", "utterances", *only, "--set", "calls.urgent=kettle", "--json", sample=log)
urgent = [call["speaker"] for call in map(json.loads, calls) if call["urgent_words"]]
assert (len(calls), urgent) == (22, ["Base"]), f"the plug-in read {len(calls)} calls, urgent from {urgent}"
# The command fails if the panel has nothing to show.
chatview("render", *only, "--view", "plugins", "-o", "plugins.png", sample=log)
assert not QImage("plugins.png").isNull(), "the plug-in's figure is not a picture"

print(f"The install works: {len(entities)} entities, {len(graph)} nodes, a picture and a plug-in.")
