"""Describes the kiosk to Home Assistant, which then shows it as a device."""

from collections.abc import Mapping, Sequence
from typing import Any

from firmware_app.admin.link.alerts import TEST
from firmware_app.admin.link.kiosk import Condition
from firmware_app.contracts.escalation import Matter, Progress


def discovery_topic(kiosk: str) -> str:
    return f"homeassistant/device/usher-{kiosk}/config"


def discovery(kiosk: str, name: str, own: str, version: str) -> dict[str, Any]:
    """`own` begins this kiosk's topics."""

    def shown(platform: str, label: str, value: str, **more: str) -> dict[str, str]:
        source = {"state_topic": f"{own}/state", "value_template": f"{{{{ {value} }}}}"}
        return {"platform": platform, "name": label, **source, **more}

    def switched(label: str, value: str, device_class: str) -> dict[str, str]:
        return shown(
            "binary_sensor", label, f"'ON' if {value} else 'OFF'", device_class=device_class
        )

    def response(platform: str, label: str, do: str, text: str = "none") -> dict[str, str]:
        """The token reaches the template by way of the entity's attributes."""
        sent = f"{{'do': '{do}', 'token': this.attributes.token, 'text': {text}}}"
        return {
            "platform": platform,
            "name": label,
            "command_topic": f"{own}/respond",
            "command_template": f"{{{{ {sent} | to_json }}}}",
            "json_attributes_topic": f"{own}/state",
            "json_attributes_template": f"{{{{ {{'token': value_json.{do}_token}} | to_json }}}}",
        }

    components: dict[str, Mapping[str, object]] = {
        "alert": {"platform": "event", "name": "Alert", "state_topic": f"{own}/alerts/+"}
        | {"event_types": [*Matter, TEST]},
        "emergency": switched("Emergency", "value_json.emergency", "safety"),
        "problem": switched("Problem", "value_json.troubles", "problem"),
        "waiting": shown("sensor", "Alerts waiting", "value_json.waiting"),
        "urgent": shown("sensor", "Most urgent alert", "value_json.urgent"),
        "mode": shown("sensor", "Mode", "value_json.mode"),
        "unanswered": shown("sensor", "Unanswered questions", "value_json.unanswered"),
        "seen": response("button", "Mark seen", "seen"),
        "dealt_with": response("button", "Dealt with", "answer"),
        "reply": response("notify", "Reply to the visitor", "answer", "value"),
    }
    return {
        "device": {"identifiers": [f"usher-{kiosk}"], "name": name, "model": "Usher"}
        | {"sw_version": version},
        "origin": {"name": "Usher", "sw_version": version},
        "availability_topic": f"{own}/online",
        "availability_template": "{{ 'online' if value_json.online else 'offline' }}",
        "qos": 2,
        "components": {
            key: {**each, "unique_id": f"usher-{kiosk}-{key}"} for key, each in components.items()
        },
    }


def state(condition: Condition, alerts: Sequence[Mapping[str, Any]]) -> dict[str, object]:
    """The alerts are the open ones, the most urgent first. A button acts on the first."""
    waiting = [each for each in alerts if each["progress"] == Progress.WAITING]
    return {
        "mode": condition.mode,
        "troubles": len(condition.troubles),
        "unanswered": condition.unanswered_count,
        "waiting": len(waiting),
        "emergency": any(each["event_type"] == Matter.EMERGENCY for each in alerts),
        "urgent": alerts[0]["message"] if alerts else "No alert",
        "seen_token": waiting[0]["token"] if waiting else "",
        "answer_token": alerts[0]["token"] if alerts else "",
    }
