"""The settings and the persona, with a sample of the voice and a picture of the face."""

import asyncio
import io
import json
from typing import Annotated, Any

import soundfile
from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field, ValidationError

from firmware_app.admin.console import changes
from firmware_app.admin.console.editor import CHANGED, SettingsVersion, version_of
from firmware_app.admin.console.live_view import idle_screen, preview
from firmware_app.admin.console.refusals import Refused, explained
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, body_of
from firmware_app.admin.console.site import Site
from firmware_app.contracts.branding import Branding
from firmware_app.contracts.commands import Words
from firmware_app.contracts.requests import ResetPersonality
from firmware_app.contracts.settings import Look, Persona
from firmware_app.contracts.talk import LINE_KINDS
from firmware_app.language import language
from firmware_app.modules.formation.touch import art
from firmware_app.settings.loading import presets

router = APIRouter()
OPTIONAL = {
    "manner",
    "staff",
    "lines",
}  # in a whole persona, since earlier clients do not know them


class Versioned(JsonRequest):
    version: str


class Change(Versioned):
    changes: Annotated[dict[str, Any], Field(max_length=300)]
    bases: Annotated[dict[str, Any], Field(max_length=300)] = Field(default_factory=dict)


class PresetChoice(Versioned):
    changes: Annotated[dict[str, Any], Field(max_length=300)] = Field(default_factory=dict)
    preview: bool = False


class WholePersona(JsonRequest):
    model_config = ConfigDict(extra="allow")
    version: str | None = None


class Sample(JsonRequest):
    text: Words | None = None
    changes: Annotated[dict[str, Any], Field(max_length=300)] = Field(default_factory=dict)


@router.get("/api/settings")
def settings(site: At) -> Json:
    """Gives `version`, the editable `settings` and their `labels`, the GPIO `lines`, and up to 20
    steps to `undo`.
    """
    return site.editor.described()


@router.patch("/api/settings")
async def change(site: At, request: Request) -> Json:
    """Takes `version` and `changes`, which maps dotted names to whole values, or to null for the
    default. Applies and saves them, and gives the same as `GET` with the names that wait for a
    `restart`. It is 409, with the `current` settings, if one has changed since `version`, or
    since its value in the optional `bases`. Changes to a list are merged instead.
    """
    given = await body_of(request, Change)
    return await asyncio.to_thread(site.editor.change, given.version, given.changes, given.bases)


@router.post("/api/settings/undo")
async def undo(site: At, request: Request) -> Json:
    """Takes the `version`, undoes the last change, and gives the same as `PATCH /api/settings`."""
    given = await body_of(request, Versioned)
    return await asyncio.to_thread(site.editor.undo, given.version)


@router.get("/api/persona")
def persona(site: At) -> Json:
    """Gives the `persona` table, with its own `version`."""
    return _persona(site.editor.read())


@router.put("/api/persona")
async def replace_persona(site: At, request: Request) -> Json:
    """Takes and gives the same as `GET`. `manner`, `staff` and `lines` may be left out, and so may
    `version` with the token.
    """
    given = await body_of(request, WholePersona)
    sent = {"preset": ""} | (given.model_extra or {})
    try:
        wanted = Persona.model_validate(site.settings.persona.model_dump(include=OPTIONAL) | sent)
    except ValidationError as error:
        raise explained(error.errors(), under="persona") from error
    values = changes.flattened({"persona": wanted.model_dump(include=set(sent))})

    def replace() -> Json:
        with site.editor.lock:
            now = site.editor.read()
            is_blind = given.version is None and request.scope["by_token"]
            if given.version != (current := _persona(now))["version"] and not is_blind:
                raise Refused(409, CHANGED, current=current)
            is_rebased = wanted.preset != current["preset"]  # the rest must not follow it
            different = {n: v for n, v in values.items() if is_rebased or v != now.values[n]}
            site.editor.change(now.version, different)
            return _persona(site.editor.read())

    return await asyncio.to_thread(replace)


@router.get("/api/persona/lines")
def written_lines(
    site: At, manner: str | None = None, tone: Annotated[str | None, Query(max_length=200)] = None
) -> Json:
    """Gives the `written` lines of each kind, which `persona.lines` can replace, and the manner
    that is `nearest` to the tone.
    """
    now, character = site.settings.persona, language.character
    asked = {"manner": now.manner if manner is None else manner, "tone": tone or now.tone}
    try:
        trial = Persona.model_validate(now.model_dump() | asked)
    except ValidationError as error:
        raise explained(error.errors()) from error
    chosen = character.manner_of(trial)
    return {
        "written": {kind: character.written(chosen, kind) for kind in LINE_KINDS},
        "nearest": character.manner_of(trial.model_copy(update={"manner": ""})),
    }


@router.post("/api/persona/reset")
async def reset_personality(site: At) -> Json:
    """Undoes what experience has done to the traits."""
    await site.ask(ResetPersonality())
    return {}


@router.get("/api/presets")
def list_presets() -> Json:
    """Gives the shipped `presets`, each a persona with its `id`, `look` and `voice`."""
    return {
        "presets": [
            {"id": name, "look": each["look"], "voice": each.get("models", {}).get("voice", "")}
            | each["persona"]
            for name, each in presets().items()
        ]
    }


@router.post("/api/presets/{preset}")
async def choose_preset(site: At, request: Request, preset: str) -> Json:
    """Takes the `version`, and replaces the persona, look and voice with the preset's, together
    with any further `changes`. With `preview` true, it only lists the `changes` that would result.
    """
    given = await body_of(request, PresetChoice)
    if preset not in presets():
        raise Refused(404, f"There is no such persona. Choose from {', '.join(presets())}.")

    def choose() -> Json:
        with site.editor.lock:
            wanted = changes.of_preset(preset, site.editor.read().chosen) | given.changes
            if given.preview:
                return {"changes": site.editor.preview(wanted)}
            return site.editor.change(given.version, wanted)

    return await asyncio.to_thread(choose)


@router.get("/api/voices")
def voices() -> Json:
    """Gives the `voices` that are on this kiosk, each with `id` and `name`."""
    named = [{"id": name, "name": name.split("-")[1].title()} for name in changes.voices_on_disk()]
    return {"voices": [{"id": "", "name": "The usual voice"}, *named]}


@router.post("/api/voices/sample")
async def voice_sample(site: At, request: Request) -> Response:
    """Takes optional `text` and `changes`, and gives a WAV file spoken as if they were saved."""
    given = await body_of(request, Sample)
    _, trial = await asyncio.to_thread(
        lambda: changes.proposed(given.changes, site.editor.read().chosen, site.data)
    )
    text = given.text or language.line("console.voice_sample", name=trial.persona.name)
    speech = await site.result(site.appliance.voice_sample(text, trial))
    file = io.BytesIO()
    soundfile.write(file, speech.samples.clip(-1, 1), speech.rate, "PCM_16", format="WAV")
    return Response(file.getvalue(), media_type="audio/wav")


@router.get("/api/face.jpg")
async def face_preview(site: At, request: Request) -> Response:
    """Gives a JPEG of the face at rest, with any `look` settings that are given as queries."""
    look = _look_asked(site, request)
    return Response(await site.drawing.run(lambda: preview(look)), media_type="image/jpeg")


@router.get("/api/screen.jpg")
async def screen_preview(
    site: At, request: Request, name: Annotated[str | None, Query(max_length=200)] = None
) -> Response:
    """The same for the idle screen."""
    look, called = _look_asked(site, request), site.settings.persona.name if name is None else name
    logo = await asyncio.to_thread(art.logo, site.data, look.logo) if look.logo else None
    picture = await site.drawing.run(
        lambda: idle_screen(look, Branding(called, look.idle_line, logo))
    )
    return Response(picture, media_type="image/jpeg")


def _look_asked(site: Site, request: Request) -> Look:
    asked = {name: text for name, text in request.query_params.items() if name in Look.model_fields}
    try:
        return Look.model_validate(site.settings.look.model_dump() | asked, strict=False)
    except ValidationError as error:
        raise explained(error.errors(), under="look") from error


def _persona(saved: SettingsVersion) -> Json:
    whole = saved.settings.persona.model_dump()
    return whole | {"version": version_of(json.dumps(whole))}
