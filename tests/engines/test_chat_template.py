"""Openers and sections break the alternation of turns, which some models' templates demand."""

import pytest

from firmware_app.contracts.prompt import Message
from firmware_app.engines.llama import ChatTemplate

PLAIN = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}"
STRICT = (
    "{% for m in turns %}{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}"
    "{{ raise_exception('roles must alternate') }}{% endif %}{% endfor %}" + PLAIN
)
WITHOUT_SYSTEM = "{% set turns = messages %}" + STRICT
WITH_SYSTEM = (
    "{% set turns = messages[1:] if messages[0].role == 'system' else messages %}" + STRICT
)
ROLES = ("system", "user", "assistant", "assistant", "system", "user")
MESSAGES = [Message(role, text) for role, text in zip(ROLES, "ABCDEF", strict=True)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (PLAIN, "[system]A[user]B[assistant]C[assistant]D[system]E[user]F"),
        (WITH_SYSTEM, "[system]A[user]B[assistant]C\n\nD[user]E\n\nF"),
        (WITHOUT_SYSTEM, "[user]A\n\nB[assistant]C\n\nD[user]E\n\nF"),
    ],
    ids=["any order", "alternating", "no system"],
)
def test_every_message_reaches_the_model_in_an_order_that_it_takes(source, expected):
    template = ChatTemplate(source, "", "", [])
    assert template.render(MESSAGES) == expected
    assert template.render_opening(MESSAGES[:-1]) == expected.removesuffix("F")


def test_an_opener_with_no_turn_before_it_does_not_break_a_strict_template():
    messages = [MESSAGES[0], Message("assistant", "Hello!"), MESSAGES[-1]]
    assert ChatTemplate(WITH_SYSTEM, "", "", []).render(messages) == "[system]A[user]F"
