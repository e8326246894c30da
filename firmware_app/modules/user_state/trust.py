"""How far a turn can be taken for the identified visitor's. No I/O: the time is given."""

from dataclasses import replace

from firmware_app.contracts.identity import (
    Claim,
    Identity,
    Proof,
    Utterance,
    VoiceMeter,
    Voiceprint,
)
from firmware_app.contracts.response import Trust
from firmware_app.modules.user_state import voices

FRESH_S = 30.0  # for which a code, or a voice that matched, still opens the record


def claimed(claim: Claim, said: Utterance, now: float) -> Claim:
    """As proved by this turn. In a group, anyone may have typed it."""
    visitor, is_alone = said.percept.scene.visitor, len(said.present) == 1
    track = visitor.track if visitor and (said.percept.scene.verdict or is_alone) else None
    return replace(claim, proved_at=now, track=track, witnesses=said.present)


def in_typed(identity: Identity, said: Utterance, now: float) -> Trust:
    """A tap counts as typing. It shows nothing of whose finger it was."""
    if not (claim := identity.claim):
        return Trust.NONE
    is_fresh = claim.proof is Proof.CODE and now - claim.proved_at <= FRESH_S
    if is_fresh and said.percept.text == identity.put_off != "":
        return Trust.PROVED
    is_unseen = not (said.present or said.percept.scene.party)
    is_still_typing = is_unseen and claim.proof is Proof.CODE and not claim.is_in_doubt
    if is_still_typing or _is_seen_alone(claim, said):
        return Trust.PROVED if is_fresh else Trust.LIKELY
    return Trust.DOUBTED


def in_spoken(
    identity: Identity,
    said: Utterance,
    evidence: Voiceprint | None,
    meter: VoiceMeter | None,
    now: float,
) -> Trust:
    """A voice that matches renews its claim, and one that is plainly another's ends the claim."""
    prints = {key: each.voiceprint for key, each in identity.voices.items() if each.voiceprint}
    matched = voices.match(meter, prints, evidence) if meter and evidence else None
    if matched:
        if matched != identity.subject:  # what a stranger had begun is not theirs to finish
            identity.sign_out()
        identity.claim = claimed(replace(identity.voices[matched], proof=Proof.VOICE), said, now)
    if not (claim := identity.claim):
        return Trust.NONE
    if claim.proof is Proof.CODE or not (meter and claim.voiceprint):
        # This voice has matched nothing, so it is never taken for theirs by its sound.
        is_unlike = meter and evidence and voices.is_another(meter, claim.voiceprint, evidence)
        is_theirs = (
            bool(said.percept.scene.visitor and _is_seen_alone(claim, said)) and not is_unlike
        )
    elif (
        evidence
        and not matched
        and (_is_another_face(claim, said) or voices.is_another(meter, claim.voiceprint, evidence))
    ):
        identity.sign_out()
        return Trust.NONE
    else:
        is_like = not voices.is_in_doubt(meter, claim.voiceprint, said.voiceprint)
        is_theirs = is_like and not _is_another_face(claim, said)
    if not is_theirs:  # someone else may be there, so the old proof no longer shows who types
        identity.claim = claim.doubted()
        return Trust.DOUBTED
    return Trust.PROVED if now - claim.proved_at <= FRESH_S else Trust.LIKELY


def evidence_in(identity: Identity, heard: Voiceprint | None) -> Voiceprint | None:
    """Short turns in a row add up, or someone else could go on in them for ever."""
    if not heard:
        return None
    whole = heard if heard.speech_s >= voices.EVIDENCE_S else heard.joined(identity.scraps)
    identity.scraps = None if whole.speech_s >= voices.EVIDENCE_S else whole
    return None if identity.scraps else whole


def _is_seen_alone(claim: Claim, said: Utterance) -> bool:
    in_view = said.present | {each.track for each in said.percept.scene.party}
    return len(in_view) == 1 and in_view == claim.witnesses


def _is_another_face(claim: Claim, said: Utterance) -> bool:
    """Only while both are seen, since a face that was lost comes back as a new track."""
    scene = said.percept.scene
    is_seen = any(each.track == claim.track for each in scene.figures or ())
    return bool(is_seen and scene.verdict and scene.visitor and scene.visitor.track != claim.track)
