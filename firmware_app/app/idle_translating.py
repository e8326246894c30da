"""Has the running appliance translate while nobody is there."""

import asyncio
from collections.abc import Callable

from firmware_app.app.appliance import Appliance
from firmware_app.app.data_folder import open_for_operator
from firmware_app.app.translating import NO_TRANSLATOR, Batch, batches_due, translate
from firmware_app.contracts.control import Module
from firmware_app.modules.storage.knowledge import KnowledgeTables


class IdleTranslating:
    def __init__(self, appliance: Appliance) -> None:
        self._appliance, self._setup = appliance, appliance.setup
        self._planned_for: object = None
        self._due: list[Batch] = []

    def step(self, is_stopping: Callable[[], bool]) -> None:
        """One batch, which is given up as soon as anyone comes."""
        appliance, setup, settings = self._appliance, self._setup, self._appliance.settings
        translator, also = appliance.translator, settings.languages.also
        is_missing = also and not (translator and translator.is_installed())
        setup.troubles("languages", NO_TRANSLATOR if is_missing else None)

        def must_wait() -> bool:
            return is_stopping() or appliance.peripherals.power.hot or not appliance.is_alone

        if is_missing or not (translator and also) or must_wait():
            return
        with open_for_operator(setup.data, setup.clock) as storage:
            store, today = storage.seen_by(Module.CONTROL), setup.clock.local().date()
            state = asyncio.run(store.read_knowledge(KnowledgeTables.revision)), settings, today
            if state != self._planned_for:
                self._planned_for, self._due = state, batches_due(store, settings, today)
            if self._due and translate(
                self._due[0], store, translator, appliance.multilingual, must_wait
            ):
                del self._due[0]
