"""The workers of one run. What analysers share is worked out by the first, and handed to the others."""

import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import replace

from chatview.engine.worker import Need, Parcel, Worker
from chatview.errors import AnalysisError
from chatview.model.analyser import Analyser, Progress
from chatview.model.dialogue import Dialogue
from chatview.model.layers import Layer

_POLL_S = 0.05


class Crew:
    """Gives each of `size` threads a worker of its own, started on first use and replaced if it dies."""

    def __init__(self, dialogue: Dialogue, analysers: Sequence[Analyser], size: int) -> None:
        self._dialogue = replace(dialogue, memo={})
        self._needs: list[Need] = list(
            dict.fromkeys(need for each in analysers for need in getattr(each, "needs", ()))
        )
        self._workers: dict[int, Worker] = {}
        self._preparing = threading.Lock()
        self._prepared: Parcel = []
        self._unprepared = size

    def analyse(self, analyser: Analyser, progress: Progress) -> Layer:
        try:
            worker = self._workers.get(threading.get_ident()) or self._start(progress)
            return worker.analyse(analyser, progress)
        except BrokenExecutor as error:
            self.dismiss()
            raise AnalysisError(
                f"The {analyser.name} analyser's process stopped unexpectedly.",
                hint="The computer may be out of memory: close other programs, or switch this analyser off.",
            ) from error

    def dismiss(self) -> None:
        """End the calling thread's worker, whatever it is doing."""
        if worker := self._workers.pop(threading.get_ident(), None):
            worker.close()

    def _start(self, progress: Progress) -> Worker:
        worker = self._workers[threading.get_ident()] = Worker()
        worker.load(self._dialogue, progress)
        while not self._preparing.acquire(timeout=_POLL_S):
            progress(0.0)
        try:
            self._unprepared -= 1
            # If preparing kills a worker it is not tried again: each analyser then works out its own needs.
            needs, self._needs, prepared = self._needs, [], self._prepared
            if needs:
                self._prepared = worker.prepare(needs, self._unprepared > 0, progress)
            elif self._unprepared <= 0:
                self._prepared = []
        finally:
            self._preparing.release()
        if prepared:
            worker.adopt(prepared, progress)
        return worker
