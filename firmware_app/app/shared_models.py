"""The running models, for other threads than the dialogue's. Each call waits for its turn."""

from collections.abc import Callable, Sequence

from firmware_app.app.dialogue_loop import DialogueThread
from firmware_app.contracts.knowledge import Embedder, Scorer, Vectors
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.translations import Translator
from firmware_app.engines.loading import OnWorker


class SharedEmbedder:
    def __init__(self, model: Embedder, worker: Worker, thread: DialogueThread) -> None:
        self._model, self._worker, self._thread = model, worker, thread

    @property
    def name(self) -> str:
        return self._model.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        job = self._worker.run(lambda: self._model.embed(texts))
        return self._thread.submit(job).result()


class SharedJudge:
    def __init__(self, model: Scorer, worker: Worker, thread: DialogueThread) -> None:
        self._model, self._worker, self._thread = model, worker, thread

    def score(self, question: str, text: str) -> float:
        job = self._worker.run(lambda: self._model.score(question, text))
        return self._thread.submit(job).result()


class SharedTranslator:
    def __init__(self, translator: OnWorker[Translator], thread: DialogueThread) -> None:
        self._model, self._worker, self._thread = translator.engine, translator.worker, thread
        self.is_installed = self._model.is_installed

    def translate(
        self, texts: Sequence[str], source: str, target: str, cancelled: Callable[[], bool]
    ) -> list[str] | None:
        job = self._worker.run(lambda: self._model.translate(texts, source, target, cancelled))
        return self._thread.submit(job).result()
