"""What each tool takes. Pydantic checks a call against these types, and derives the tool's schema from them."""

from typing import Annotated, Any, Literal, Required

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, WithJsonSchema, with_config
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from typing_extensions import TypedDict

from hardwon.core.guard import DUES, MODES
from hardwon.core.lesson import KINDS, SEVERITIES
from hardwon.core.text import well_formed

MOST_ITEMS = 100


def without_nulls(value: object) -> object:
    """Models send null for what they mean to leave out."""
    if isinstance(value, dict):
        return {name: item for name, item in value.items() if item is not None}
    return value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _well_formed(value: object) -> object:
    return well_formed(value) if isinstance(value, str) else value


class _ShortSchema(GenerateJsonSchema):
    """Only types, choices and what is required: an agent pays for each word in every session."""

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        generated = super().generate_inner(schema)
        # Other properties must not be forbidden, because the hook adds one.
        for key in ("title", "additionalProperties", "minItems", "maxItems"):
            generated.pop(key, None)
        return generated

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_of(adapter: TypeAdapter[Any]) -> JsonSchemaValue:
    return adapter.json_schema(schema_generator=_ShortSchema)


Text = Annotated[str, BeforeValidator(_well_formed)]
Texts = Annotated[list[Text], Field(max_length=MOST_ITEMS), BeforeValidator(_as_list)]
SomeTexts = Annotated[list[Text], Field(min_length=1, max_length=MOST_ITEMS), BeforeValidator(_as_list)]


@with_config(ConfigDict(strict=True, extra="forbid"))
class Arguments(TypedDict):
    pass


class Guard(Arguments, total=False):
    regex: Text
    ast: Text
    command: Text
    test: Text
    path: Text
    run: Text
    change: Text
    due: Literal[DUES]  # type: ignore[valid-type]
    unless: Text
    occasion: Text
    new_files: bool
    verbatim: bool
    language: Text
    bad: Text
    good: Text
    mode: Literal[MODES]  # type: ignore[valid-type]


# Its schema is written out in place, since not every client follows a `$ref`.
_Guard = Annotated[Guard, BeforeValidator(without_nulls), WithJsonSchema(schema_of(TypeAdapter(Guard)))]


class _Id(Arguments):
    id: Text


class _Text(Arguments):
    text: Text


class _NewText(Arguments, total=False):
    text: Text


class _LessonFields(Arguments, total=False):
    paths: Texts
    kind: Literal[KINDS]  # type: ignore[valid-type]
    severity: Literal[SEVERITIES]  # type: ignore[valid-type]
    rationale: Text
    tags: Texts
    refs: Texts
    guard: _Guard


class Search(Arguments, total=False):
    query: Required[Text]
    limit: int


class Near(Arguments):
    paths: SomeTexts


class Get(_Id, total=False):
    offset: int


class Add(_Text, _LessonFields, total=False):
    repeats: Text


class Update(_Id, _NewText, _LessonFields):
    pass


class Forget(_Id, total=False):
    reason: Text


class Learn(Arguments, total=False):
    commit: Required[Text]
    text: Text
    paths: Texts
    guard: dict[str, Any]  # The tool's description points to `add`, which spares a second copy.


class Brief(Arguments, total=False):
    source: Text
    offset: int


class Drafts(Arguments):
    drafts: Text


class ListFiles(Arguments, total=False):
    path: Text


class ReadFile(Arguments, total=False):
    path: Required[Text]
    line: int


class Grep(Arguments, total=False):
    regex: Required[Text]
    path: Text


class Audit(Arguments, total=False):
    base: Text
    all: bool


class Acknowledge(Arguments):
    ids: SomeTexts
