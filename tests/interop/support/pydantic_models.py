"""Ordinary pydantic models, for protocol/schemas.test.ts.

With no argument, prints each model's schema and a valid answer. With a model's name, reads a list of answers
and prints pydantic's verdict on each.
"""

import json
import sys
from datetime import date
from enum import StrEnum
from typing import Annotated, Literal

from mcp.server.elicitation import render_elicitation_schema
from pydantic import AnyUrl, AwareDatetime, BaseModel, ConfigDict, Field, PositiveInt, ValidationError


class Proceed(BaseModel):
    """Whether to go on."""

    ok: bool


class Parcel(BaseModel):
    """Where the parcel goes."""

    model_config = ConfigDict(extra="forbid", title="A parcel")

    town: str = Field(min_length=2, max_length=6, description="No postcode", examples=["Bergen"])
    kilos: float = Field(gt=0, le=30)
    boxes: PositiveInt = 1
    discount: float = Field(default=0, ge=0, lt=1, json_schema_extra={"x-unit": "share"})
    floor: int = Field(default=0, gt=-1, lt=5, deprecated=True)


class Erase(BaseModel):
    word: Literal["ERASE"]
    understood: Literal[True]
    passes: Literal[3]


class Visit(BaseModel):
    model_config = ConfigDict(extra="allow")

    day: date
    starts: AwareDatetime
    site: AnyUrl
    meals: Annotated[set[Literal["s", "l"]], Field(min_length=1)]


class Size(StrEnum):
    SMALL = "s"
    LARGE = "l"


class Order(BaseModel):
    """Only the SDK's generator writes these fields without `$ref` and null."""

    size: Size
    spares: list[Size] = Field(default=[Size.SMALL], max_length=1)
    note: str | None = None
    count: Annotated[int, Field(ge=1)] | None = None


EXAMPLES: dict[type[BaseModel], dict[str, object]] = {
    Proceed: {"ok": True},
    Parcel: {"town": "Oslo", "kilos": 2.5},
    Erase: {"word": "ERASE", "understood": True, "passes": 3},
    Visit: {
        "day": "2027-03-14",
        "starts": "2027-03-14T18:30:00Z",
        "site": "https://a.example",
        "meals": ["s"],
    },
    Order: {"size": "s"},
}


def accepts(model: type[BaseModel], answer: object) -> bool:
    try:
        model.model_validate_json(json.dumps(answer), strict=True)
    except ValidationError:
        return False
    return True


def describe() -> list[dict[str, object]]:
    by_sdk = [(model, "the SDK", render_elicitation_schema(model)) for model in EXAMPLES]
    by_pydantic = [(model, "pydantic", model.model_json_schema()) for model in EXAMPLES if model is not Order]
    return [
        {"model": model.__name__, "writer": writer, "schema": schema, "example": EXAMPLES[model]}
        for model, writer, schema in by_sdk + by_pydantic
    ]


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(json.dumps(describe()))
    else:
        [named] = [model for model in EXAMPLES if model.__name__ == sys.argv[1]]
        print(json.dumps([accepts(named, answer) for answer in json.load(sys.stdin)]))
