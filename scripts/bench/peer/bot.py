"""Pipecat's usual voice pipeline, on Usher's model files and thread count."""

import gc
from pathlib import Path

from pipecat.audio.turn.smart_turn.base_smart_turn import SmartTurnParams
from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams
from pipecat.turns.user_stop import TurnAnalyzerUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from firmware_app.engines.loading import engine_threads
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.folders import data_folder, models_folder
from firmware_app.settings.loading import load_settings
from scripts.bench.peer.launch import READY_LINE
from scripts.bench.peer.prompt import opening_messages
from scripts.bench.peer.services import (
    HEARING_RATE,
    LlamaCppService,
    RecogniserService,
    TunedPiperService,
)

TURN_FALLBACK_S = 0.8  # of silence, when Smart Turn thinks that the visitor will go on
HISTORY_MESSAGES = 4


async def run_bot(venue: Path) -> None:
    settings = load_settings(data_folder())
    opening = opening_messages(venue, settings.persona)
    paths, threads = locate(models_folder(), "lite", settings.models), engine_threads(settings)
    llm = LlamaCppService(paths.talk, threads)
    llm.check_fits(opening)
    await llm.read_ahead(opening)
    stt, tts = RecogniserService(paths.hear, threads), TunedPiperService(paths.voice, threads)

    context = LLMContext(list(opening))
    turns = LLMContextAggregatorPair(context, user_params=_turn_taking())
    audio = LocalAudioTransport(
        LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True)
    )
    worker = PipelineWorker(
        Pipeline([audio.input(), stt, turns.user(), llm, tts, audio.output(), turns.assistant()]),
        # The models' own rates, so that nothing is resampled.
        params=PipelineParams(
            audio_in_sample_rate=HEARING_RATE, audio_out_sample_rate=tts.native_rate
        ),
        enable_rtvi=False,
        idle_timeout_secs=None,
    )

    async def prepare_next_turn(*_: object) -> None:
        """Trim the history and re-read it between turns, so that turn 40 is as quick as turn 4."""
        history = context.get_messages()[len(opening) :]
        messages = opening + history[-HISTORY_MESSAGES:]
        context.set_messages(messages)
        await llm.read_ahead(messages)

    async def announce(*_: object) -> None:
        gc.freeze()  # or a full collection would walk everything loaded, in mid-turn
        print(READY_LINE, flush=True)

    turns.assistant().add_event_handler("on_assistant_turn_stopped", prepare_next_turn)
    worker.add_event_handler("on_pipeline_started", announce)
    runner = WorkerRunner(handle_sigterm=True)
    await runner.add_workers(worker)
    await runner.run()


def _turn_taking() -> LLMUserAggregatorParams:
    smart_turn = LocalSmartTurnAnalyzerV3(params=SmartTurnParams(stop_secs=TURN_FALLBACK_S))
    return LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(),  # its default 0.2 s stop is what Smart Turn is made for
        user_turn_strategies=UserTurnStrategies(
            stop=[TurnAnalyzerUserTurnStopStrategy(turn_analyzer=smart_turn)]
        ),
        empty_user_turn=None,  # its prompt has a role that the model does not know
    )
