"""What the tables of a user's file are made of: common values, and the marks on a setting."""

from enum import Enum, auto
from typing import Annotated, TypeAlias, TypeGuard

from pydantic import BaseModel, ConfigDict, Field

TIME = r"([01]\d|2[0-3]):[0-5]\d"
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Line: TypeAlias = Annotated[str, Field(min_length=1, max_length=200)]
Hours: TypeAlias = Annotated[str, Field(pattern=rf"^({TIME}-{TIME})?$")]


class Mark(Enum):
    """Goes in a setting's `Annotated`. On a table, it holds for every setting in that table.

    A change to a setting with neither RESTART nor LIVE ends the visit and rebuilds the modules.
    """

    RESTART = auto()  # A device or an engine is opened with it, once.
    LIVE = auto()  # No module reads it, so the visit under way can go on.
    EDITABLE = auto()  # The console may change it. Leave this off what names a file or a wire.


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    @classmethod
    def marked(cls, mark: Mark) -> list[str]:
        """The dotted names of the settings, and of the whole tables, that have the mark."""
        names = []
        for name, field in cls.model_fields.items():
            if mark in field.metadata:
                names.append(name)
            elif is_table(field.annotation):
                names += [f"{name}.{inner}" for inner in field.annotation.marked(mark)]
        return names


def is_table(kind: object) -> TypeGuard[type[Table]]:
    return isinstance(kind, type) and issubclass(kind, Table)
