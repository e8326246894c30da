"""Combines emotion, activity, lips and idle motion into one Pose a frame."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from firmware_app.contracts.face import Activity, Pose
from firmware_app.contracts.state import AUserState, Emotion
from firmware_app.modules.formation.face.blend import Shapes, both, clamp, mix, smoothstep
from firmware_app.modules.formation.face.gestures import Motion
from firmware_app.modules.formation.face.rhythms import Blinks, Glances, Nods, Spring, Sway, breath

MAX_HEAD_DEG = 25.0
MAX_GAZE_DEG = 30.0
MAX_STEP_S = 10.0  # after a longer stall everything has settled anyway
HEAD_SHARE = 0.55  # of a turn towards the target; the eyes do the rest
SACCADE_S = 0.045  # the eyes are on a new target by the second frame
INTENT_GLANCE = 0.2  # share of the eyes' idle motion that is left while they are on something
THINK_AWAY_S = 1.5
THINK_CYCLE_S = 3.0
THINK_GAZE_DEG = (-17.0, 15.0)

# Shapes that part or round the lips. In speech they belong to the visemes alone.
ARTICULATORS = ("jaw", "mouthFunnel", "mouthPucker", "mouthUpperUp", "mouthLowerDown", "mouthPress")


@dataclass(frozen=True)
class Expression:
    """What an emotion or an activity does to the face and the head."""

    shapes: Shapes
    head_pitch: float = 0.0
    head_roll: float = 0.0
    head_yaw: float = 0.0


# At full intensity. Each differs in brows, lids and head, which stay readable while it speaks.
EMOTIONS = {
    Emotion.NEUTRAL: Expression(both(mouthSmile=0.55, cheekSquint=0.25, browOuterUp=0.12)),
    Emotion.HAPPY: Expression(
        {"browInnerUp": 0.2, "jawOpen": 0.42}
        | both(mouthSmile=1.0, cheekSquint=0.7, browOuterUp=0.35, mouthUpperUp=0.3),
        head_pitch=2,
        head_roll=3,
    ),
    Emotion.EXCITED: Expression(
        {"browInnerUp": 0.7, "jawOpen": 0.7}
        | both(mouthSmile=1.0, cheekSquint=0.3, eyeWide=0.9, browOuterUp=0.9, mouthUpperUp=0.4),
        head_pitch=5,
        head_roll=-3,
    ),
    Emotion.AMUSED: Expression(
        {"mouthSmileLeft": 1.0, "mouthSmileRight": 0.75, "mouthLeft": 0.3, "jawOpen": 0.3}
        | {"browInnerUp": 0.5, "browOuterUpLeft": 0.7, "browOuterUpRight": 0.1}
        | both(cheekSquint=1.0, eyeSquint=0.1, mouthUpperUp=0.35),
        head_pitch=4,
        head_roll=-7,
    ),
    Emotion.CURIOUS: Expression(
        {"browOuterUpRight": 1.0, "browInnerUp": 0.1, "eyeWideRight": 0.8, "eyeWideLeft": 0.3}
        | {"browDownLeft": 0.15, "mouthPucker": 0.45, "jawOpen": 0.1}
        | both(mouthSmile=0.4),
        head_pitch=-1,
        head_roll=9,
        head_yaw=-5,
    ),
    Emotion.SURPRISED: Expression(
        {"browInnerUp": 1.0, "jawOpen": 0.55, "mouthFunnel": 0.75}
        | both(eyeWide=1.0, browOuterUp=1.0),
        head_pitch=4,
    ),
    Emotion.CONCERNED: Expression(
        {"browInnerUp": 0.9} | both(browDown=0.45, eyeWide=0.3, mouthFrown=0.35, mouthPress=0.3),
        head_pitch=-1,
        head_roll=4,
    ),
    Emotion.SAD: Expression(
        {"browInnerUp": 1.0} | both(browDown=0.2, eyeBlink=0.16, mouthFrown=1.0),
        head_pitch=-9,
        head_roll=-2,
    ),
    Emotion.APOLOGETIC: Expression(
        {"browInnerUp": 1.0, "mouthRight": 0.3, "mouthSmileRight": 0.5, "mouthSmileLeft": 0.2}
        | both(cheekSquint=0.55, eyeBlink=0.12, mouthStretch=0.35, mouthPress=0.5),
        head_pitch=-6,
        head_roll=-7,
        head_yaw=6,
    ),
    Emotion.CONFUSED: Expression(
        {"browDownRight": 1.0, "browOuterUpLeft": 0.9, "browInnerUp": 0.15}
        | {"eyeSquintRight": 0.9, "eyeWideLeft": 0.35}
        | {"mouthLeft": 0.6, "mouthFrownRight": 0.7, "mouthSmileLeft": 0.1, "mouthPucker": 0.25},
        head_pitch=1,
        head_roll=-9,
        head_yaw=-4,
    ),
}


@dataclass(frozen=True)
class Manner:
    """How an activity is carried, on top of the emotion."""

    expression: Expression
    blinks_per_min: float
    sway: float  # share of the head's idle motion
    glance: float  # share of the eyes' idle motion
    emotion_mouth: float = 1.0  # share of the emotion's smile or frown


MANNERS = {
    Activity.IDLE: Manner(Expression({}), blinks_per_min=17, sway=1.0, glance=1.0),
    # Nearly still between nods, so that a robot's servos do not whine into the microphone.
    Activity.LISTENING: Manner(
        Expression(
            {"browInnerUp": 0.4} | both(eyeWide=0.6, browOuterUp=0.6), head_pitch=-1.5, head_roll=5
        ),
        blinks_per_min=17,
        sway=0.15,
        glance=0.08,
    ),
    Activity.THINKING: Manner(
        Expression(
            {"browDownRight": 0.5, "browOuterUpLeft": 0.75, "browInnerUp": 0.15}
            | {"mouthPucker": 0.35, "mouthLeft": 0.8, "mouthSmileLeft": 0.15},
            head_pitch=2,
            head_roll=-3,
        ),
        blinks_per_min=26,
        sway=0.4,
        glance=0.1,
        emotion_mouth=0.4,
    ),
    Activity.SPEAKING: Manner(Expression({}), blinks_per_min=26, sway=0.9, glance=0.2),
}


@dataclass(frozen=True)
class Cues:
    activity: Activity
    state: AUserState
    lips: Mapping[str, float] = field(default_factory=dict)
    look_at: tuple[float, float] | None = None  # yaw and pitch; None is straight ahead
    voiced: bool = False  # the visitor is making a sound
    head_at: tuple[float, float] | None = None  # the head's own angles; None is its usual share
    intent: bool = False  # there is someone or something at `look_at`
    reach_deg: float = MAX_HEAD_DEG  # how far the head can turn to one side
    gesture: Motion = Motion()  # noqa: RUF009 (frozen)


class Animator:
    def __init__(self, seed: int) -> None:
        self._last_s: float | None = None
        self._age_s = 0.0
        self._thinking_s = 0.0
        self._away = (0.0, 0.0)
        self._blinks = Blinks(seed)
        self._glances = Glances(seed)
        self._nods = Nods(seed)
        self._sways = [Sway(seed, period_s) for period_s in (9.1, 6.7, 11.3, 2.9)]
        self._springs: dict[str, Spring] = {}
        self._step_s = 0.0

    def pose(self, now_s: float, cues: Cues) -> Pose:
        """The pose at `now_s`, taking the cues to have held since the last call."""
        self._step_s = 0.0 if self._last_s is None else clamp(now_s - self._last_s, 0, MAX_STEP_S)
        self._last_s = now_s
        self._age_s += self._step_s

        felt = self._felt(cues.state)
        doing = [
            (manner, self._ease(activity, activity == cues.activity, 0.12))
            for activity, manner in MANNERS.items()
        ]
        stress = self._ease("stress", cues.lips.get("jawOpen", 0.0), 0.28)
        energy = self._ease("energy", clamp(cues.state.energy), 0.8)
        unchecked = self._ease("may gesture", cues.activity != Activity.LISTENING, 0.15)
        gesture = cues.gesture.times(unchecked * (0.4 + 1.2 * energy))
        furthest = cues.reach_deg + MAX_GAZE_DEG
        yaw, pitch = (clamp(angle, -furthest, furthest) for angle in cues.look_at or (0.0, 0.0))
        head_at = cues.head_at or (yaw * HEAD_SHARE, pitch * HEAD_SHARE)
        head_yaw, head_pitch, head_roll = self._head(cues, head_at, felt, stress, energy)
        head_yaw = clamp(head_yaw + gesture.yaw, -cues.reach_deg, cues.reach_deg)
        head_pitch = clamp(head_pitch + gesture.pitch, -MAX_HEAD_DEG, MAX_HEAD_DEG)

        glance = sum(manner.glance * share for manner, share in doing)
        glance *= self._ease("roving", INTENT_GLANCE if cues.intent else 1.0, SACCADE_S)
        glance_yaw, glance_pitch = self._glances.offset(self._age_s, travel_s=0.08)
        away_yaw, away_pitch = self._thought(cues.activity)
        eye_yaw = self._ease("eye yaw", yaw, SACCADE_S) + glance * glance_yaw + away_yaw
        eye_pitch = self._ease("eye pitch", pitch, SACCADE_S) + glance * glance_pitch + away_pitch

        shapes = mix((part.shapes, share) for part, share in felt)
        _scale(shapes, ("mouth", "jaw"), sum(m.emotion_mouth * share for m, share in doing))
        shapes = mix([(shapes, 1), *((m.expression.shapes, share) for m, share in doing)])
        return Pose(
            shapes=self._blink(self._speak(shapes, cues, stress + gesture.brows), cues.activity),
            gaze_yaw=clamp(eye_yaw - head_yaw, -MAX_GAZE_DEG, MAX_GAZE_DEG),
            gaze_pitch=clamp(eye_pitch - head_pitch, -MAX_GAZE_DEG, MAX_GAZE_DEG),
            head_yaw=head_yaw,
            head_pitch=head_pitch,
            head_roll=head_roll,
            breath=breath(self._age_s),
        )

    def _head(
        self,
        cues: Cues,
        target: tuple[float, float],
        felt: list[tuple[Expression, float]],
        stress: float,
        energy: float,
    ) -> tuple[float, float, float]:
        """Yaw, pitch and roll: towards the target, plus posture, drift and nods."""
        manner = MANNERS[cues.activity]
        lean = manner.expression
        yaw = clamp(target[0], -cues.reach_deg, cues.reach_deg)
        pitch = clamp(target[1], -MAX_HEAD_DEG, MAX_HEAD_DEG)
        yaw = self._ease("head yaw", yaw + lean.head_yaw, 0.5)
        pitch = self._ease("head pitch", pitch + lean.head_pitch, 0.5)
        roll = self._ease("head roll", lean.head_roll, 0.4)
        for part, share in felt:
            yaw += part.head_yaw * share
            pitch += part.head_pitch * share
            roll += part.head_roll * share

        motion = self._ease("sway", manner.sway, 0.5) * (0.2 + 1.6 * energy)
        follow = 0.3 * self._ease("follow", manner.glance * (not cues.intent), 0.5)
        glance_yaw, glance_pitch = self._glances.offset(self._age_s, travel_s=0.8)
        drift = [sway.at(self._age_s) for sway in self._sways]
        yaw += motion * (2.5 * drift[0] + follow * glance_yaw)
        pitch += motion * (1.5 * drift[1] + follow * glance_pitch + 5 * stress)
        roll += motion * (2 * drift[2] + 6 * stress * drift[3])
        nod = self._nods.dip(cues.activity == Activity.LISTENING, cues.voiced, self._step_s)
        pitch -= nod * self._ease("may nod", cues.activity != Activity.SPEAKING, 0.15)
        return yaw, pitch, clamp(roll, -MAX_HEAD_DEG, MAX_HEAD_DEG)

    def _ease(self, name: str, target: float, settle_s: float) -> float:
        """Each named value starts at its first target, and springs towards later ones."""
        if name not in self._springs:
            self._springs[name] = Spring(settle_s, target)
        return self._springs[name].follow(target, self._step_s)

    def _felt(self, state: AUserState) -> list[tuple[Expression, float]]:
        # The curve makes a middling intensity plain from across a room.
        shown = math.sin(clamp(state.intensity) * math.pi / 2)
        targets = dict.fromkeys(Emotion, 0.0) | {Emotion.NEUTRAL: 1 - shown}
        targets[state.emotion] += shown
        shares = [(EMOTIONS[name], self._ease(name, to, 0.35)) for name, to in targets.items()]
        return [(expression, share) for expression, share in shares if share > 1e-6]

    def _thought(self, activity: Activity) -> tuple[float, float]:
        """The eyes go up and aside, then back to the visitor; a long thought swaps sides."""
        thinking = activity == Activity.THINKING
        self._thinking_s = self._thinking_s + self._step_s if thinking else 0.0
        if thinking:
            cycle, within_s = divmod(self._thinking_s, THINK_CYCLE_S)
            away = smoothstep(within_s / 0.14) - smoothstep((within_s - THINK_AWAY_S) / 0.14)
            self._away = (away * THINK_GAZE_DEG[0] * (-1) ** int(cycle), away * THINK_GAZE_DEG[1])
        else:
            left = math.exp(-self._step_s / 0.05)
            self._away = (self._away[0] * left, self._away[1] * left)
        return self._away

    def _speak(self, shapes: dict[str, float], cues: Cues, stress: float) -> dict[str, float]:
        """Add the lips as they are: easing them would put them behind the sound."""
        silent = self._ease("silent", cues.activity != Activity.SPEAKING and not cues.lips, 0.08)
        rounded = max(cues.lips.get("mouthPucker", 0.0), cues.lips.get("mouthFunnel", 0.0))
        pressed = cues.lips.get("mouthClose", 0.0)
        unbent = 1 - 0.7 * max(rounded, 0.6 * pressed)
        _scale(shapes, ARTICULATORS, silent * (1 - pressed))
        _scale(shapes, ("mouthSmile", "mouthStretch"), (0.75 + 0.25 * silent) * unbent)
        emphasis = {"browInnerUp": 0.2, "browOuterUpLeft": 0.3, "browOuterUpRight": 0.3}
        return mix([(shapes, 1), (cues.lips, 1), (emphasis, stress)])

    def _blink(self, shapes: dict[str, float], activity: Activity) -> dict[str, float]:
        shut = self._blinks.closure(MANNERS[activity].blinks_per_min, self._step_s)
        for name in ("eyeBlinkLeft", "eyeBlinkRight"):
            shapes[name] = 1 - (1 - shapes.get(name, 0.0)) * (1 - shut)
        return {name: min(weight, 1.0) for name, weight in shapes.items() if weight > 1e-4}


def _scale(shapes: dict[str, float], prefixes: tuple[str, ...], factor: float) -> None:
    for name in shapes:
        if name.startswith(prefixes):
            shapes[name] *= factor
