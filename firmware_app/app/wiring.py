"""Builds the nine modules and joins them: by Directive to control, and by MCP to each other."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from firmware_app.admin.briefing import Briefing
from firmware_app.app.touch_input import TouchInput
from firmware_app.contracts.actions import NoOutputs, Outputs
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import Recognition
from firmware_app.contracts.intents import Reading
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.runtime import Clock, Events, Partner
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import Social
from firmware_app.contracts.sound import Speaker
from firmware_app.engines.loading import Engines
from firmware_app.modules.alignment.alignment import Alignment
from firmware_app.modules.capture.capture import Capture, Grounding, SpeechInput
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.senses import Senses
from firmware_app.modules.capture.sight.sight import SightCue
from firmware_app.modules.capture.space.gate import AddresseeGate
from firmware_app.modules.control.agent_tools import AgentVisitor
from firmware_app.modules.control.control import Control
from firmware_app.modules.control.cues import Cues, Wake
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.operator.state import OperatorState
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.suggestions import keep_suggesting
from firmware_app.modules.control.tasks import BackgroundTasks
from firmware_app.modules.control.turn.tracing import Tracer, TurnLog
from firmware_app.modules.domain.action_rules import ActionRules
from firmware_app.modules.domain.domain import Domain
from firmware_app.modules.domain.layout import LayoutQuery
from firmware_app.modules.formation.actions import ActionRunner
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.formation import Formation
from firmware_app.modules.formation.reply_player import ReplyPlayer, SpeechOutput
from firmware_app.modules.formation.touch.panel import Panel
from firmware_app.modules.prompting import sections
from firmware_app.modules.prompting.composer import Composer
from firmware_app.modules.prompting.prompting import Prompting
from firmware_app.modules.reasoning.answers.safety import SafetyAnswers
from firmware_app.modules.reasoning.llm import LlmRunner
from firmware_app.modules.reasoning.reasoning import Partners, Reasoning
from firmware_app.modules.storage.storage import Storage
from firmware_app.modules.user_state.enrolled import EnrolledVisitors
from firmware_app.modules.user_state.identification import Identification, Measuring
from firmware_app.modules.user_state.known_visitors import KnownVisitors
from firmware_app.modules.user_state.refinement import Refinement
from firmware_app.runtime.mcp_link import Tool, link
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
    social: Social
    subject: str | None = None
    has_screen: bool = True
    panel: Panel | None = None
    outputs: Outputs = field(default_factory=NoOutputs)


@dataclass(frozen=True)
class Mind:
    control: Control
    cues: Cues
    ear: Ear | None
    known_visitors: KnownVisitors
    senses: Senses
    kiosk: TouchInput
    panel: Panel | None
    notice: Callable[[SightCue], None]  # any thread may call it
    briefing: Briefing
    tools: Mapping[str, Sequence[Tool]]  # by server
    loop: asyncio.AbstractEventLoop
    operator_state: OperatorState
    prompting: Prompting
    social: Social

    async def put_away(self) -> None:
        """Write what has been waiting in memory to spare the card."""
        await self.operator_state.escalations.finish_filing()
        await self.operator_state.archive()
        with suppress(UsherError):  # the store has told of it, and a full disk must not stop this
            await self.social.keep()


def recognition_in(settings: Settings) -> Recognition:
    """A preset that turns it off, as a children's does, outranks the operator's setting."""
    preset = presets().get(settings.persona.preset, {})
    is_barred = preset.get("privacy", {}).get("recognition") == "off"
    return "off" if is_barred or not settings.social.remember else settings.privacy.recognition


def checked_prompting(parts: Parts) -> Prompting:
    """Raises UsherError if the persona leaves no room for a conversation."""
    talker, known = parts.engines.talker.engine, [*sections.built_in(), *parts.social.sections]
    composer = Composer(known, parts.settings, talker.count_tokens, talker.count_text)
    prompting = Prompting(composer, parts.storage.seen_by(Module.PROMPTING), parts.clock)
    prompting.check()
    return prompting


@asynccontextmanager
async def wake(parts: Parts, kiosks: OperatorState | None = None) -> AsyncIterator[Mind]:
    """The mind of Try it is given the kiosk's office, and leaves the model's cache to the kiosk."""
    settings, clock, storage = parts.settings, parts.clock, parts.storage
    cues = Cues()
    soon = (loop := asyncio.get_running_loop()).call_soon_threadsafe
    control_store, turn_log = (
        storage.seen_by(Module.CONTROL),
        kiosks.turn_log if kiosks else TurnLog(),
    )
    tracer = Tracer(parts.events, control_store, settings.retention, clock, turn_log)
    dispatcher = Dispatcher({}, clock, tracer)  # the modules join it once they are built
    operator_state = kiosks or OperatorState(dispatcher, control_store, tracer, settings, clock)
    station = Station(settings, clock, dispatcher, tracer, operator_state, cues)
    gaze = parts.face_state.attend, parts.face_state.hold_gaze
    senses = Senses(settings.persona.name, station.conversation, *gaze)
    gate = AddresseeGate(senses, cues.add, settings.hearing, clock)
    ears = mouth = None
    if (sound := parts.engines.sound) and parts.speaker:

        def post(cue: SpeechBegan | SpeechPaused) -> None:
            soon(gate.take, cue)

        ear = Ear(sound.detector, sound.canceller, settings.hearing, clock, post, gate)
        ears = SpeechInput(ear, sound.hearers.engine, sound.hearers.worker)
        speech_output = SpeechOutput(sound.voice.engine, sound.voice.worker, parts.speaker)
        mouth = ReplyPlayer(speech_output, parts.face_state, settings.speaking, clock, tracer)

    talker = parts.engines.talker
    llm = LlmRunner(talker.engine, talker.worker, clock, parts.events, not kiosks)
    social, prompting = parts.social, checked_prompting(parts)
    text = parts.engines.text
    places = settings.directions, settings.links
    domain = Domain(storage.seen_by(Module.DOMAIN), clock, text.engine, text.worker, *places)
    layout_query = LayoutQuery(domain.catalogue, settings.directions, settings.camera.near_m, clock)
    grounding = Grounding(senses, layout_query.layout, storage.seen_by(Module.CAPTURE))
    safety = SafetyAnswers(settings.conduct, text.engine.embedder, text.worker)
    store = storage.seen_by(Module.USER_STATE)
    refinement = Refinement(store, clock)
    identification = Identification(
        EnrolledVisitors(store, clock, settings.social.keep_days),
        "off" if kiosks else recognition_in(settings),
        Measuring(sound.meter, sound.hearers.worker) if sound and sound.meter else None,
        safety.forbids,
        clock,
        has_screen=parts.has_screen,
        has_one_typist=not parts.speaker,
    )
    known_visitors = KnownVisitors(
        store,
        social,
        settings.social,
        identification,
        station,
        partial(cues.add, Wake()),
    )

    async with AsyncExitStack() as stack:
        stack.callback(llm.cancel)
        if mouth:
            stack.callback(mouth.speech_cache.close)
        served: dict[str, Sequence[Tool]] = {"usher": AgentVisitor(cues).tools}

        async def connect(name: str, *tools: Tool) -> Partner:
            served[name] = tools
            return await stack.enter_async_context(link(name, tools, tracer.called, clock))

        user_state = await connect("user_state", *refinement.tools, *known_visitors.tools)
        alignment = Alignment(
            lambda: social.disposition,
            user_state,
            parts.face_state.set_state,
            parts.face_state.prepare_state,
        )
        partners = Partners(
            prompting=await connect("prompting", *prompting.tools),
            domain=await connect("domain", *domain.tools),
            user_state=user_state,
            alignment=await connect("alignment", *alignment.tools),
        )
        screen = parts.panel if parts.has_screen else None
        action_runner = ActionRunner(parts.face_state, screen, parts.outputs, clock)
        decisions, knowledge = map(storage.seen_by, (Module.REASONING, Module.DOMAIN))

        async def read_intent(words: str) -> Reading:
            return await text.worker.run(lambda: text.engine.intents.read(words))

        dispatcher.receivers = {
            Module.CAPTURE: Capture(
                ears, domain.expected, text.engine.concerns, text.worker, grounding
            ),
            Module.PROMPTING: prompting,
            Module.REASONING: Reasoning(partners, llm, safety, read_intent, settings, decisions),
            Module.DOMAIN: ActionRules(domain, knowledge, settings, clock, bool(screen)),
            Module.USER_STATE: known_visitors,
            Module.ALIGNMENT: alignment,
            Module.FORMATION: Formation(
                parts.face_state, mouth, action_runner, settings, parts.panel
            ),
            Module.STORAGE: storage,
        }
        turn_log.tracers.append(tracer)
        stack.callback(turn_log.tracers.remove, tracer)
        control = Control(station, social, gate.is_visitor_talking)
        await control.start(parts.subject)
        stack.callback(control.abandon)
        stack.callback((chores := BackgroundTasks()).cancel)
        if not kiosks:
            chores.start(operator_state.keep_house(station.is_busy))
        if parts.panel and mouth:
            chores.start(keep_suggesting(dispatcher, station.is_busy))
        kiosk = TouchInput(cues, mouth, clock)

        def notice(cue: SightCue) -> None:
            soon(control.notice, cue)

        yield Mind(
            control,
            cues,
            ears.ear if ears else None,
            known_visitors,
            senses,
            kiosk,
            parts.panel,
            notice,
            Briefing(control_store, control),
            served,
            loop,
            operator_state,
            prompting,
            social,
        )
