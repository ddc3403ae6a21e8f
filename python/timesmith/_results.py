"""The result of tagging one document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple, overload

from ._annotations import Annotation, Link, Row, Timex, make_annotations_and_links
from ._display import format_html, format_link, format_span
from ._errors import UntaggedDocumentError
from ._native import NativeResult

if TYPE_CHECKING:
    import pandas


class Result(Sequence[Timex]):
    """The expressions of one document in text order, with its `annotations` and `links`.

    If the document could not be tagged, `error` says why, and reading any of them raises it.
    """

    __slots__ = ("text", "_native", "_schema_json", "_timexes", "_annotations_and_links")

    def __init__(self, text: str, native: NativeResult | _Saved, schema_json: str = "{}") -> None:
        self.text = text
        self._native = native
        self._schema_json = schema_json
        # Python objects cost about as much as tagging does, so they are made on first use.
        self._timexes: list[Timex] | None = None
        self._annotations_and_links: tuple[list[Annotation], list[Link]] | None = None

    @property
    def timexes(self) -> list[Timex]:
        """The TIMEX3 expressions, and the annotations of types declared outside any LAYER."""
        if self._timexes is None:
            rows = self._get_native().make_timex_rows(False)
            self._timexes = [tuple.__new__(Timex, row) for row in rows]
        return self._timexes

    @property
    def annotations(self) -> list[Annotation]:
        """Every span that is not a TIMEX3 expression. Those of different layers may overlap."""
        return self._get_annotations_and_links()[0]

    @property
    def links(self) -> list[Link]:
        return self._get_annotations_and_links()[1]

    @property
    def lang(self) -> str | None:
        """The language of the pack that tagged the document."""
        return self._native.lang or None

    @property
    def domain(self) -> str | None:
        """The domain that was used."""
        return self._native.domain or None

    @property
    def error(self) -> str | None:
        return self._native.error or None

    @property
    def error_code(self) -> str | None:
        """The `Error.code` of `error`."""
        return self._native.error_code or None

    @property
    def exhausted_rule(self) -> str | None:
        """A rule that exceeded its step budget, so that some annotations may be missing."""
        return self._native.exhausted_rule or None

    @property
    def lacked_dct(self) -> bool:
        """Whether some value is unspecified because there was no creation time."""
        return self._native.lacked_dct

    def to_pandas(self, table: str = "timexes") -> pandas.DataFrame:
        """As `timesmith.to_pandas`, without the columns `document` and `error`."""
        from ._tables import make_single_frame

        return make_single_frame(self, table)

    def _get_native(self) -> NativeResult | _Saved:
        if self._native.error:
            raise UntaggedDocumentError(self._native.error, self._native.error_code)
        return self._native

    def _get_annotations_and_links(self) -> tuple[list[Annotation], list[Link]]:
        if self._annotations_and_links is None:
            self._annotations_and_links = make_annotations_and_links(
                self.timexes, self._native.make_annotation_rows(), self._native.make_link_rows()
            )
        return self._annotations_and_links

    def _list_spans(self) -> list[Timex | Annotation]:
        """Lists each span once, in text order."""
        annotation_types = {annotation.type for annotation in self.annotations}
        spans: list[Timex | Annotation] = [t for t in self if t.type not in annotation_types]
        return sorted([*spans, *self.annotations], key=lambda span: (span.begin, -span.end))

    @overload
    def __getitem__(self, index: int) -> Timex: ...

    @overload
    def __getitem__(self, index: slice) -> list[Timex]: ...

    def __getitem__(self, index: int | slice) -> Timex | list[Timex]:
        return self.timexes[index]

    def __iter__(self) -> Iterator[Timex]:
        return iter(self.timexes)

    def __len__(self) -> int:
        return len(self.timexes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return self._make_comparison_key() == other._make_comparison_key()

    def _make_comparison_key(self) -> Row:
        # Rows, because a vague number is NaN in an Annotation, and so differs from itself.
        rows = (self._native.make_annotation_rows(), self._native.make_link_rows())
        return self.text, self.error or self.timexes, rows

    def __reduce__(self) -> tuple[type[Result], tuple[str, _Saved, str]]:
        native = self._native
        saved = _Saved(
            native.error,
            native.exhausted_rule,
            native.lacked_dct,
            (native.make_timex_rows(False), native.make_timex_rows(True)),
            native.error_code,
            native.make_annotation_rows(),
            native.make_link_rows(),
            native.lang,
            native.domain,
        )
        return Result, (self.text, saved, self._schema_json)

    def __repr__(self) -> str:
        if self.error:
            return f"<Result error: {self.error}>"
        items = [*map(format_span, self._list_spans()), *map(format_link, self.links)]
        return f"<Result: {', '.join(items) or 'nothing'}>"

    def _repr_html_(self) -> str:
        if self.error:
            return f"<div>{escape(repr(self))}</div>"
        return format_html(self.text, self._list_spans(), self.links)


class _Saved(NamedTuple):
    """The pickled form of a NativeResult. Older pickles have its name and its first four fields."""

    error: str
    exhausted_rule: str
    lacked_dct: bool
    timex_rows_by_format: tuple[list[Row], list[Row]]
    error_code: str = ""
    annotation_rows: Sequence[Row] = ()
    link_rows: Sequence[Row] = ()
    lang: str = ""
    domain: str = ""

    def make_timex_rows(self, for_table: bool) -> list[Row]:
        return self.timex_rows_by_format[for_table]

    def make_annotation_rows(self) -> list[Row]:
        return list(self.annotation_rows)

    def make_link_rows(self) -> list[Row]:
        return list(self.link_rows)


def to_pandas(results: Result | Iterable[Result], table: str = "timexes") -> pandas.DataFrame:
    """Returns a row for each element of `table`, whose `document` is the index of its result.

    `table` is "timexes", "annotations", "links", or the name of a type or link type, which gives a
    column for each attribute. A document that could not be tagged has one row, with only `document`
    and `error`. Bounds are on the clock of the text, without a zone.
    """
    from ._tables import make_batch_frame

    return make_batch_frame([results] if isinstance(results, Result) else list(results), table)
