"""Builds the nine modules and joins them: by Directive to control, and by MCP to each other."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from firmware_app.app.touch_input import TouchInput
from firmware_app.contracts.actions import NoOutputs, Outputs
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import Recognition
from firmware_app.contracts.intents import Reading
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.runtime import Clock, Events, Partner
from firmware_app.contracts.settings import Languages, Settings
from firmware_app.contracts.social import NoSocialMind, Social
from firmware_app.contracts.sound import Speaker
from firmware_app.engines.loading import Engines
from firmware_app.modules.alignment.alignment import Alignment
from firmware_app.modules.capture.capture import Capture, Grounding, SpeechInput
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.interpreting import Interpreting
from firmware_app.modules.capture.languages import Readers
from firmware_app.modules.capture.senses import Senses
from firmware_app.modules.capture.sight.sight import SightCue
from firmware_app.modules.capture.space.gate import AddresseeGate
from firmware_app.modules.control.control import Control, keep_suggesting
from firmware_app.modules.control.cues import AgentVisitor, Cues, Wake
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.operator.state import OperatorState
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.tasks import BackgroundTasks
from firmware_app.modules.control.turn.tracing import Tracer, TurnLog
from firmware_app.modules.domain.action_rules import ActionRules
from firmware_app.modules.domain.domain import Domain
from firmware_app.modules.domain.layout import LayoutQuery
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.formation import Formation
from firmware_app.modules.formation.reply_player import ReplyPlayer, SpeechOutput
from firmware_app.modules.formation.touch.panel import Panel
from firmware_app.modules.prompting.composer import Composer, built_in_sections
from firmware_app.modules.prompting.prompting import Prompting
from firmware_app.modules.reasoning.answers.backstory import Backstory
from firmware_app.modules.reasoning.answers.safety import SafetyAnswers
from firmware_app.modules.reasoning.llm import LlmRunner
from firmware_app.modules.reasoning.reasoning import Partners, Reasoning
from firmware_app.modules.storage.storage import Storage
from firmware_app.modules.user_state.enrolled import EnrolledVisitors
from firmware_app.modules.user_state.identification import Identification, Measuring
from firmware_app.modules.user_state.known_visitors import KnownVisitors
from firmware_app.modules.user_state.refinement import Refinement
from firmware_app.runtime.mcp_link import Tool, link
from firmware_app.runtime.region import local_country
from firmware_app.settings.loading import presets


@dataclass(frozen=True)
class Parts:
    """Everything that the modules are built on. Tests swap in stand-ins here."""

    settings: Settings
    clock: Clock
    events: Events
    engines: Engines
    storage: Storage
    face_state: FaceState
    speaker: Speaker | None
    social: Social = field(default_factory=NoSocialMind)
    subject: str | None = None
    has_screen: bool = True
    panel: Panel | None = None
    outputs: Outputs = field(default_factory=NoOutputs)
    speech_cache: Path | None = None  # a speaker needs one


@dataclass(frozen=True)
class Modules:
    """One running set of the nine modules: what the rest of the process needs to reach in it."""

    control: Control
    cues: Cues
    operator_state: OperatorState
    ear: Ear | None
    senses: Senses
    touch_input: TouchInput
    prompting: Prompting
    known_visitors: KnownVisitors
    social: Social
    tools: Mapping[str, Sequence[Tool]]  # by MCP server
    loop: asyncio.AbstractEventLoop

    def notice(self, cue: SightCue) -> None:
        """Any thread may call this."""
        self.loop.call_soon_threadsafe(self.control.notice, cue)

    async def save_pending(self) -> None:
        """Write what has been waiting in memory to spare the card."""
        await self.operator_state.escalations.finish_filing()
        await self.operator_state.archive()
        with suppress(UsherError):  # the store has told of it, and a full disk must not stop this
            await self.social.keep()


@asynccontextmanager
async def wire_modules(parts: Parts, shared: OperatorState | None = None) -> AsyncIterator[Modules]:
    """Only Try it gives `shared`, the kiosk's own state. It then leaves the model's cache and the
    upkeep to the kiosk, and recognises nobody.
    """
    parts = _with_its_languages(parts)
    settings, clock, storage, text = parts.settings, parts.clock, parts.storage, parts.engines.text
    is_kiosk = shared is None
    async with AsyncExitStack() as stack:
        station = _build_station(parts, shared)
        talker = parts.engines.talker
        llm = LlmRunner(
            talker.engine,
            talker.worker,
            settings.talk.temperature,
            clock,
            parts.events,
            owns_cache=is_kiosk,
        )
        stack.callback(llm.cancel)
        safety = SafetyAnswers(settings.conduct, text.engine.embedder, text.worker)
        senses = Senses(
            settings.persona.name,
            station.conversation,
            turn_to=parts.face_state.attend,
            hold_gaze=parts.face_state.hold_gaze,
        )
        gate = AddresseeGate(senses, station.cues.add, settings.hearing, clock)
        speech_input = _build_speech_input(parts, gate)
        player = _build_player(parts, station.tracer, stack)

        # The semantic interfaces. Four modules serve MCP, and reasoning is their client.
        links = _McpLinks(station, stack)
        prompting = checked_prompting(parts)
        knowledge = storage.seen_by(Module.DOMAIN)
        domain = Domain(
            knowledge,
            clock,
            text.engine,
            text.worker,
            settings.directions,
            settings.links,
            lambda: settings.answers.country or local_country(),
            parts.events,
            settings.languages.also,
        )
        refinement = Refinement(storage.seen_by(Module.USER_STATE), clock)
        known_visitors = _build_known_visitors(parts, station, safety, recognises=is_kiosk)
        user_state = await links.connect("user_state", [*refinement.tools, *known_visitors.tools])
        alignment = Alignment(
            disposition=lambda: parts.social.disposition,
            user_state=user_state,
            publish=parts.face_state.set_state,
            prepare=parts.face_state.prepare_state,
        )
        partners = Partners(
            prompting=await links.connect("prompting", prompting.tools),
            domain=await links.connect("domain", domain.tools),
            user_state=user_state,
            alignment=await links.connect("alignment", alignment.tools),
        )

        # The operational interfaces. Control sends Directives to the other eight. They join its
        # dispatcher only now, because capture and user state need its station to be built.
        has_screen = bool(parts.panel and parts.has_screen)
        station.dispatcher.receivers = {
            Module.CAPTURE: _build_capture(parts, speech_input, senses, domain),
            Module.PROMPTING: prompting,
            Module.REASONING: _build_reasoning(parts, partners, llm, safety),
            Module.DOMAIN: ActionRules(domain, knowledge, settings, clock, has_screen=has_screen),
            Module.USER_STATE: known_visitors,
            Module.ALIGNMENT: alignment,
            Module.FORMATION: Formation(
                parts.face_state, player, parts.outputs, clock, settings, parts.panel, has_screen
            ),
            Module.STORAGE: storage,
        }
        tracers = station.operator_state.turn_log.tracers
        tracers.append(station.tracer)
        stack.callback(tracers.remove, station.tracer)
        control = Control(station, parts.social, gate.is_visitor_talking)
        await control.start(parts.subject)
        stack.callback(control.abandon)

        stack.callback((background := BackgroundTasks()).cancel)
        if is_kiosk:
            background.start(station.operator_state.run_upkeep(station.is_busy))
        if parts.panel and player:
            background.start(keep_suggesting(station.dispatcher, station.is_busy))
        yield Modules(
            control=control,
            cues=station.cues,
            operator_state=station.operator_state,
            ear=speech_input.ear if speech_input else None,
            senses=senses,
            touch_input=TouchInput(station.cues, player, clock),
            prompting=prompting,
            known_visitors=known_visitors,
            social=parts.social,
            tools=links.tools,
            loop=asyncio.get_running_loop(),
        )


class _McpLinks:
    """Serves each module's tools in this process, and lists them for the console to offer too."""

    def __init__(self, station: Station, stack: AsyncExitStack) -> None:
        self._station, self._stack = station, stack
        self.tools: dict[str, Sequence[Tool]] = {"usher": AgentVisitor(station.cues).tools}

    async def connect(self, server: str, tools: Sequence[Tool]) -> Partner:
        self.tools[server] = tools
        linking = link(server, tools, self._station.tracer.called, self._station.clock)
        return await self._stack.enter_async_context(linking)


def _with_its_languages(parts: Parts) -> Parts:
    """The translator is in memory only while a language is on, and none is on without it."""
    settings, translator = parts.settings, parts.engines.translator
    if settings.languages.also and not (translator and translator.engine.is_installed()):
        settings = settings.model_copy(update={"languages": Languages(also=[])})
    if translator:
        engine = translator.engine
        translator.worker.start(engine.load if settings.languages.also else engine.unload)
    if parts.panel:
        parts.panel.offer_languages(settings.languages.also)
    return replace(parts, settings=settings)


def _build_station(parts: Parts, shared: OperatorState | None) -> Station:
    settings, clock, store = parts.settings, parts.clock, parts.storage.seen_by(Module.CONTROL)
    turn_log = shared.turn_log if shared else TurnLog()
    tracer = Tracer(parts.events, store, settings.retention, clock, turn_log)
    dispatcher = Dispatcher({}, clock, tracer)
    operator_state = shared or OperatorState(dispatcher, store, tracer, settings, clock)
    return Station(settings, clock, dispatcher, tracer, operator_state, Cues())


def _build_speech_input(parts: Parts, gate: AddresseeGate) -> SpeechInput | None:
    if not ((sound := parts.engines.sound) and parts.speaker):
        return None
    loop = asyncio.get_running_loop()

    def post(cue: SpeechBegan | SpeechPaused) -> None:  # on the hearing thread
        loop.call_soon_threadsafe(gate.take, cue)

    ear = Ear(sound.detector, sound.canceller, parts.settings.hearing, parts.clock, post, gate)
    return SpeechInput(ear, sound.hearers.engine, sound.hearers.worker)


def _build_player(parts: Parts, tracer: Tracer, stack: AsyncExitStack) -> ReplyPlayer | None:
    if not ((sound := parts.engines.sound) and parts.speaker and parts.speech_cache):
        return None
    voice, others = sound.voice, sound.other_voices
    output = SpeechOutput(voice.engine, voice.worker, parts.speaker, parts.speech_cache, others)
    player = ReplyPlayer(output, parts.face_state, parts.settings.speaking, parts.clock, tracer)
    stack.callback(player.speech_cache.close)
    return player


def _build_capture(
    parts: Parts, speech_input: SpeechInput | None, senses: Senses, domain: Domain
) -> Capture:
    """It asks domain by single queries, and never by MCP."""
    settings, text = parts.settings, parts.engines.text
    query = LayoutQuery(domain.catalogue, settings.directions, settings.camera.near_m, parts.clock)
    grounding = Grounding(senses, query.layout, parts.storage.seen_by(Module.CAPTURE))
    readers = Readers(text.engine.concerns, text.engine.languages)
    also, translator = tuple(settings.languages.also), parts.engines.translator
    interpreting = Interpreting(also, translator.engine, translator.worker) if translator else None
    return Capture(speech_input, domain.expected, readers, text.worker, grounding, interpreting)


def _build_reasoning(
    parts: Parts, partners: Partners, llm: LlmRunner, safety: SafetyAnswers
) -> Reasoning:
    text, decisions = parts.engines.text, parts.storage.seen_by(Module.REASONING)

    async def read_intent(words: str) -> Reading:
        return await text.worker.run(lambda: text.engine.intents.read(words))

    settings = parts.settings
    backstory = Backstory(settings.persona, text.engine, text.worker)
    remembers = recognition_in(settings) != "off"
    return Reasoning(partners, llm, safety, backstory, read_intent, settings, remembers, decisions)


def _build_known_visitors(
    parts: Parts, station: Station, safety: SafetyAnswers, recognises: bool
) -> KnownVisitors:
    settings, sound = parts.settings, parts.engines.sound
    store = parts.storage.seen_by(Module.USER_STATE)
    identification = Identification(
        EnrolledVisitors(store, parts.clock, settings.social.keep_days),
        recognition=recognition_in(settings) if recognises else "off",
        measuring=Measuring(sound.meter, sound.hearers.worker) if sound and sound.meter else None,
        forbids=safety.forbids,
        clock=parts.clock,
        has_screen=parts.has_screen,
        has_one_typist=not parts.speaker,
    )
    on_erased = partial(station.cues.add, Wake())
    return KnownVisitors(store, parts.social, settings.social, identification, station, on_erased)


def recognition_in(settings: Settings) -> Recognition:
    """A preset that turns it off, as a children's does, outranks the operator's setting."""
    preset = presets().get(settings.persona.preset, {})
    is_barred = preset.get("privacy", {}).get("recognition") == "off"
    return "off" if is_barred or not settings.social.remember else settings.privacy.recognition


def checked_prompting(parts: Parts) -> Prompting:
    """Raises UsherError if the persona leaves no room for a conversation."""
    talker, known = parts.engines.talker.engine, [*built_in_sections(), *parts.social.sections]
    composer = Composer(known, parts.settings, talker.count_tokens, talker.count_text)
    prompting = Prompting(composer, parts.storage.seen_by(Module.PROMPTING), parts.clock)
    prompting.check()
    return prompting
