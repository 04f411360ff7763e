"""The trained ranker: one hidden layer over a turn, a candidate and the pair they make."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from chatview.analysers.replies.features import Choices, Features
from chatview.data_files import data_path
from chatview.errors import AnalysisError
from chatview.model.arrays import Floats

MODEL_PATH = data_path("resources", "replies", "model.npz")
FORMAT = 1


@dataclass(frozen=True)
class Ranker:
    turn: Floats
    candidate: Floats
    pair: Floats
    """These three are by feature and hidden unit."""
    bias: Floats
    output: Floats
    accuracy: Floats
    """The share of the links it made in development logs that were right."""

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        if arrays.pop("format") != FORMAT:
            raise AnalysisError(f"{path.name} is from another version of chatview.", "Reinstall chatview.")
        return cls(**arrays)

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(path, allow_pickle=False, format=np.array(FORMAT), **arrays)

    def score(self, features: Features, choices: Choices) -> Floats:
        """Return each candidate's log odds, up to a constant for its turn."""
        distinct, which = np.unique(choices.candidate, return_inverse=True)
        traits = features.traits(distinct)
        hidden = choices.pairs.T @ self.pair
        hidden += (traits @ self.candidate).take(which, axis=0)
        own = traits[which[choices.offsets[1:] - 1]] @ self.turn + self.bias
        hidden += own.repeat(np.diff(choices.offsets), axis=0)
        return np.asarray(np.maximum(hidden, 0, out=hidden) @ self.output)
