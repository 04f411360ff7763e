"""Runs analysers in the background. Layers arrive one by one, and one that fails takes no other with it."""

import os
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace

import polars as pl

from chatview.engine.worker import run_here, run_in_process
from chatview.errors import AnalysisError, ChatviewError
from chatview.model.analyser import Analyser
from chatview.model.dialogue import Dialogue
from chatview.model.layers import Layer
from chatview.store.cache import Cache, layer_key

SMALL_BYTES = 1_500_000
"""Less text than this is analysed sooner than processes could start."""


@dataclass(frozen=True)
class Job:
    """How one analyser is getting on."""

    done: float = 0.0
    layer: Layer | None = None
    error: ChatviewError | None = None
    cancelled: bool = False

    @property
    def working(self) -> bool:
        return self.layer is None and self.error is None and not self.cancelled


class Run:
    """Starts at once. Read `jobs` from any thread to see how far it is."""

    def __init__(self, dialogue: Dialogue, analysers: Sequence[Analyser], cache: Cache | None) -> None:
        self._dialogue = replace(dialogue, extras=pl.DataFrame())
        self._cache = cache
        self._waiting = deque(analysers)
        self._cancelled = threading.Event()
        self._preparing = threading.Lock()
        self._jobs = {analyser.name: Job() for analyser in analysers}
        self._small = dialogue.text.str.len_bytes().cast(pl.Int64).sum() < SMALL_BYTES
        lanes = 1 if self._small else min(len(analysers), os.cpu_count() or 1)
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(lanes)]
        for thread in self._threads:
            thread.start()

    @property
    def jobs(self) -> dict[str, Job]:
        stopped = self._cancelled.is_set()
        return {
            name: Job(cancelled=True) if stopped and job.working else job for name, job in self._jobs.items()
        }

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, timeout_s: float | None = None) -> bool:
        """Return whether all work has ended, processes included, waiting up to the timeout."""
        for thread in self._threads:
            thread.join(timeout_s)
            if thread.is_alive():
                return False
        return True

    def _serve(self) -> None:
        while not self._cancelled.is_set():
            try:
                analyser = self._waiting.popleft()
            except IndexError:
                return
            try:
                self._jobs[analyser.name] = Job(1.0, self._layer(analyser))
            except CancelledError:
                return
            except ChatviewError as error:
                self._jobs[analyser.name] = Job(error=error)
            except BaseException as error:  # A panic in Polars is no Exception, and must not hang the run.
                failure = AnalysisError(
                    f"The {analyser.name} analyser failed ({type(error).__name__}: {error}).",
                    hint="Switch it off to use the others.",
                )
                failure.__cause__ = error
                self._jobs[analyser.name] = Job(error=failure)

    def _layer(self, analyser: Analyser) -> Layer:
        def progress(done: float) -> None:
            if self._cancelled.is_set():
                raise CancelledError
            self._jobs[analyser.name] = Job(min(1.0, done))

        key = layer_key(self._dialogue, analyser) if self._cache else ""
        if self._cache and (layer := self._cache.load(key)):
            return layer
        with self._preparing:
            shared = {need: self._dialogue.derived(need) for need in getattr(analyser, "needs", ())}
        progress(0.0)
        if self._small:
            layer = run_here(analyser, self._dialogue, progress)
        else:
            layer = run_in_process(analyser, replace(self._dialogue, memo=shared), progress)
        if self._cache:
            self._cache.save(key, layer)
        return layer


def finished_layers(run: Run) -> dict[str, Layer]:
    """Wait for a run and return its layers, or raise the first failure."""
    try:
        run.wait()
    finally:
        run.cancel()
    jobs = run.jobs
    for job in jobs.values():
        if job.error:
            raise job.error
    return {name: job.layer for name, job in jobs.items() if job.layer}
