"""Use an installed chatview on a sample that came with it. Run with its Python, outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import networkx
from PySide6.QtGui import QImage

from chatview.data_files import data_path

SAMPLE = data_path("sample_data", "Water utility calls.csv")


def chatview(*arguments: str) -> list[str]:
    command = [Path(sys.executable).with_name("chatview"), *arguments, SAMPLE]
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

print(f"The install works: {len(entities)} entities, {len(graph)} nodes and a picture.")
