import itertools
import random
from dataclasses import astuple

import numpy as np
import pytest

from firmware_app.contracts.face import FPS, Activity
from firmware_app.contracts.state import AUserState, Emotion
from firmware_app.modules.formation.face.animator import MAX_GAZE_DEG, MAX_HEAD_DEG, Animator, Cues
from firmware_app.modules.formation.face.lips import VISEMES

CALM = AUserState()
IDLE = Cues(Activity.IDLE, CALM)


def run(cues, seconds, fps=FPS, seed=1):
    animator = Animator(seed)
    animator.pose(0.0, IDLE)
    return [animator.pose(n / fps, cues) for n in range(1, round(seconds * fps) + 1)]


def difference(first, second, prefixes=("",)):
    names = {name for name in {*first.shapes, *second.shapes} if name.startswith(prefixes)}
    return sum(abs(first.shapes.get(n, 0) - second.shapes.get(n, 0)) for n in names)


def head_travel(poses):
    return np.abs(np.diff([(p.head_yaw, p.head_pitch, p.head_roll) for p in poses], axis=0)).sum()


@pytest.mark.parametrize(("activity", "per_min"), [(Activity.IDLE, 17), (Activity.SPEAKING, 26)])
def test_blinks_come_at_a_human_rate_and_are_seen_shut(activity, per_min):
    shut = np.array([p.shapes.get("eyeBlinkLeft", 0) for p in run(Cues(activity, CALM), 420)])
    begun, closed = (np.flatnonzero(np.diff(1 * (shut > level)) == 1) for level in (0.5, 0.999))
    assert len(closed) / 7 == pytest.approx(per_min, rel=0.12)
    assert (closed - begun[: len(closed)]).max() <= 2
    assert np.diff(closed).std() > 0.5 * FPS


@pytest.mark.parametrize("activity", Activity)
def test_the_pose_does_not_depend_on_the_frame_rate(activity):
    cues = Cues(activity, AUserState(Emotion.EXCITED, 0.8, energy=0.9), VISEMES["E"], (20, -10))
    for slow, fast in zip(run(cues, 10, fps=10), run(cues, 10, fps=60)[5::6], strict=True):
        assert difference(slow, fast) < 1e-3
        assert astuple(slow)[1:] == pytest.approx(astuple(fast)[1:], abs=1e-3)


def test_the_seed_decides_the_motion():
    assert run(IDLE, 2, seed=4) == run(IDLE, 2, seed=4) != run(IDLE, 2, seed=5)


@pytest.mark.parametrize("seed", range(3))
def test_any_cues_and_any_steps_keep_the_pose_in_bounds(seed):
    chance, animator, now_s = random.Random(seed), Animator(seed), 1e6
    for _ in range(200):
        state = AUserState(
            chance.choice(list(Emotion)), chance.uniform(-1, 2), energy=chance.uniform(-1, 2)
        )
        target = chance.choice([None, (chance.uniform(-180, 180), chance.uniform(-180, 180))])
        lips = chance.choice(list(VISEMES.values()))
        cues = Cues(chance.choice(list(Activity)), state, lips, target)
        for _ in range(chance.randint(1, 6)):
            now_s += chance.choice([0, 0.001, 1 / FPS, 1 / FPS, 0.2, -1, 86_400])
            pose = animator.pose(now_s, cues)
            assert all(0 <= weight <= 1 for weight in [*pose.shapes.values(), pose.breath])
            assert max(map(abs, (pose.head_yaw, pose.head_pitch, pose.head_roll))) <= MAX_HEAD_DEG
            assert max(abs(pose.gaze_yaw), abs(pose.gaze_pitch)) <= MAX_GAZE_DEG


def test_listening_shows_within_100_ms_and_eases_in():
    idle, listening = run(IDLE, 1), run(Cues(Activity.LISTENING, CALM), 1)
    changes = [difference(*pair) for pair in zip(idle, listening, strict=True)]
    assert changes[0] < 0.4 * changes[-1]
    assert changes[2] > 0.6 * changes[-1] > 0.6


@pytest.mark.parametrize("emotion", Emotion)
def test_in_speech_the_jaw_follows_the_lips_at_once_whatever_the_emotion(emotion):
    animator, state = Animator(1), AUserState(emotion, 1.0)
    animator.pose(0.0, Cues(Activity.IDLE, state))
    for frame, lips in enumerate(VISEMES.values(), start=10):
        shapes = animator.pose(frame / FPS, Cues(Activity.SPEAKING, state, lips)).shapes
        for name in ("jawOpen", "mouthClose"):
            assert shapes.get(name, 0) == pytest.approx(lips.get(name, 0), abs=1e-3)


def test_emotions_differ_above_the_mouth_while_it_speaks():
    poses = [run(Cues(Activity.SPEAKING, AUserState(e), VISEMES["aa"]), 0.6)[-1] for e in Emotion]
    for first, second in itertools.combinations(poses, 2):
        assert difference(first, second, ("brow", "eye", "cheek")) > 0.6


def test_intensity_scales_an_emotion_from_neutral():
    neutral = run(IDLE, 2)[-1]
    sad = [run(Cues(Activity.IDLE, AUserState(Emotion.SAD, i)), 2)[-1] for i in (0, 0.3, 1)]
    none, some, full = (difference(neutral, pose) for pose in sad)
    assert none < 0.001 < some < full - 1


def test_the_head_moves_more_with_energy_and_hardly_at_all_while_listening():
    def travel(activity, energy):
        return head_travel(run(Cues(activity, AUserState(energy=energy)), 20)[2 * FPS :])

    assert travel(Activity.IDLE, 1) > 3 * travel(Activity.IDLE, 0) > 0
    assert travel(Activity.LISTENING, 0.5) < 0.2 * travel(Activity.IDLE, 0.5)


def test_glances_add_to_the_target():
    poses = run(Cues(Activity.IDLE, CALM, look_at=(20, -10)), 60)[FPS:]
    looks = np.array([(p.head_yaw + p.gaze_yaw, p.head_pitch + p.gaze_pitch) for p in poses])
    assert np.median(looks, axis=0) == pytest.approx((20, -10), abs=1.5)
    assert np.ptp(looks[:, 0]) > 14


def test_to_think_the_eyes_leave_and_return_while_the_head_stays():
    poses = run(Cues(Activity.THINKING, CALM), 2.5)
    away = [np.hypot(p.head_yaw + p.gaze_yaw, p.head_pitch + p.gaze_pitch) for p in poses]
    assert away[FPS // 2] > 15
    assert away[-1] < 3
    assert max(abs(p.head_yaw) for p in poses) < 4
