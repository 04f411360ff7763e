"""Runs one analyser, here or in a process of its own, and checks what it returns."""

from concurrent.futures import BrokenExecutor, wait
from typing import Any

from chatview.errors import AnalysisError
from chatview.model.analyser import Analyser, Progress
from chatview.model.dialogue import Dialogue
from chatview.model.layers import Layer, LinkLayer, MentionLayer, TopicLayer, UtteranceLayer

_POLL_S = 0.05
_in_worker: dict[str, Any] = {}


def run_here(analyser: Analyser, dialogue: Dialogue, progress: Progress) -> Layer:
    layer: object = analyser.analyse(dialogue, progress)
    match layer:
        case MentionLayer():
            return layer
        case UtteranceLayer(columns=rows) | TopicLayer(leaves=rows) | LinkLayer(parents=rows):
            if rows.height == len(dialogue):
                return layer
    raise AnalysisError(
        f"The {analyser.name} analyser did not return a layer with a row for each utterance.",
        hint="Tell its author, or switch it off.",
    )


def run_in_process(analyser: Analyser, dialogue: Dialogue, progress: Progress) -> Layer:
    """Run in a new process. `progress` is called several times a second; if it raises, the process ends."""
    from loky import ProcessPoolExecutor
    from loky.backend import get_context

    reports = get_context().SimpleQueue()
    executor = ProcessPoolExecutor(1, initializer=_keep_reports, initargs=(reports,))
    done = 0.0
    try:
        future = executor.submit(_work, analyser, dialogue)
        while not wait([future], _POLL_S).done:
            while not reports.empty():
                done = reports.get()
            progress(done)
        layer: Layer = future.result()
        return layer
    except BrokenExecutor as error:
        raise AnalysisError(
            f"The {analyser.name} analyser's process stopped unexpectedly.",
            hint="The computer may be out of memory: close other programs, or switch this analyser off.",
        ) from error
    finally:
        executor.shutdown(kill_workers=True)
        reports.close()


def _keep_reports(reports: object) -> None:
    _in_worker["reports"] = reports


def _work(analyser: Analyser, dialogue: Dialogue) -> Layer:
    reported = 0.0

    def progress(done: float) -> None:
        nonlocal reported
        if done >= reported + 0.01:
            reported = done
            _in_worker["reports"].put(done)

    return run_here(analyser, dialogue, progress)
