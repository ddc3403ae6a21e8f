from __future__ import annotations

import functools
import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from . import _native
from ._arguments import Layers, Path, Time, clear_missing, format_path, format_time, parse_layers
from ._errors import Error
from ._results import Result


class Document(NamedTuple):
    """A text with its settings. The Tagger supplies what is None, NaN or `pandas.NA`."""

    text: str
    dct: Time | None = None
    lang: str | None = None
    domain: str | None = None
    # These (begin, end) pairs and a tag for each token replace the built-in segmentation and tags.
    sentences: Sequence[tuple[int, int]] | None = None
    tokens: Sequence[tuple[int, int]] | None = None
    pos: Sequence[str] | None = None
    # `pos` is not in the pack's tag set, but has labels such as "VERB Tense=Past Lemma=shut".
    universal_pos: bool = False
    # One for each token.
    lemmas: Sequence[str] | None = None


class Tagger:
    """A loaded pack. Threads may share it, and its pickle carries a pack of your own.

    `lang`, `domain` and `dct` are for documents that have none; "auto" detects the first two.
    `pack` is a rule directory, a compiled file or a language code, and serves every language.
    `layers` names the on-demand layers to run, by default "timex". None selects the default.
    """

    def __init__(
        self,
        lang: str | None = "auto",
        *,
        domain: str | None = "auto",
        dct: Time | None = None,
        pack: Path | None = None,
        engine: str | None = "auto",
        layers: Layers | None = None,
    ) -> None:
        lang = _resolve_option("lang", lang, "auto")
        domain = _resolve_option("domain", domain, "auto")
        engine = _resolve_option("engine", engine, "auto")
        time = _resolve_option("dct", format_time(dct), "")
        self.__setstate__(
            ((lang, domain, time, format_path(pack), engine), None, parse_layers(layers))
        )
        for name in self._native.missing_layers:
            warnings.warn(f"layer '{name}' is empty: the pack has no rules for it", stacklevel=2)

    @property
    def schema(self) -> dict[str, Any]:
        """The pack's `layers`, `types`, `link_types` and `domains`."""
        schema: dict[str, Any] = json.loads(self._schema_json)
        return schema

    @property
    def layers(self) -> list[str]:
        """The layers that run: those requested, those that always run, and those that they use."""
        return self._native.layers

    def tag(
        self,
        text: str | Document,
        *,
        dct: Time | None = None,
        lang: str | None = None,
        domain: str | None = None,
    ) -> Result:
        """Raises Error for an invalid document. A Document's own settings take precedence."""
        if isinstance(text, Document):
            document = text._replace(
                dct=format_time(text.dct) or dct,
                lang=clear_missing(text.lang) or lang,
                domain=clear_missing(text.domain) or domain,
            )
        else:
            document = Document(text, dct, lang, domain)
        return self._tag(document)

    def tag_many(
        self, documents: Iterable[str | Document], *, threads: int | None = None
    ) -> list[Result]:
        """Tags without the GIL, by default on all cores. An invalid document gets an `error`."""
        if isinstance(documents, (str, Document)):
            raise TypeError("tag_many takes many documents; use tag for one")
        # Iterating over these gives their keys or column names, which would be tagged as texts.
        if isinstance(documents, Mapping) or hasattr(documents, "columns"):
            raise TypeError(
                f"documents must not be a {type(documents).__name__}; "
                "pass its texts, such as frame['text'] or mapping.values()"
            )
        if threads is not None and threads < 1:
            raise Error(f"threads must be at least 1, not {threads}")
        inputs = list(documents)
        batch = self._native.tag_many(inputs, threads or 0, False)
        _warn_if_incomplete(batch, stacklevel=3)
        texts = (item.text if isinstance(item, Document) else item for item in inputs)
        return list(map(Result, texts, batch, repeat(self._schema_json)))

    def compiled_pack(self) -> bytes:
        """The file that `timesmith compile` would write."""
        return self._native.compiled_pack()

    def _tag(self, document: Document) -> Result:
        result = self._native.tag(document)
        _warn_if_incomplete((result,), stacklevel=4)
        return Result(document.text, result, self._schema_json)

    def __getstate__(self) -> tuple[Any, ...]:
        has_own_pack = self._options[3] != ""
        return self._options, self.compiled_pack() if has_own_pack else None, self._requested_layers

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._options: tuple[str, str, str, str, str] = state[0]
        # A pickle of version 0.1 has no layers.
        self._requested_layers: tuple[str, ...] = state[2] if len(state) > 2 else ()
        self._native = _native.Tagger(*self._options, self._requested_layers, state[1])
        self._schema_json = self._native.schema_json

    def __repr__(self) -> str:
        names = ("lang", "domain", "dct", "pack", "engine", "layers")
        options = zip(names, (*self._options, self._requested_layers), strict=True)
        return f"Tagger({', '.join(f'{name}={value!r}' for name, value in options if value)})"


def _resolve_option(name: str, value: object, default: str) -> str:
    """Returns `default` for a missing value. Raises TypeError for any other that is not a str."""
    value = clear_missing(value)
    if not isinstance(value, str):
        raise TypeError(f"{name} cannot be of type {type(value).__name__}")
    return value or default


def format_exhausted_rule(rule: str) -> str:
    return f"rule '{rule}' exceeded its step budget, so some annotations may be missing"


def _warn_if_incomplete(batch: Iterable[_native.NativeResult], stacklevel: int) -> None:
    messages = set()
    for result in batch:
        if result.lacked_dct:
            messages.add("without a dct, dates that depend on it are unspecified (XXXX-XX-XX)")
        if rule := result.exhausted_rule:
            messages.add(format_exhausted_rule(rule))
    for message in messages:
        warnings.warn(message, stacklevel=stacklevel)


@functools.lru_cache(maxsize=64)
def _get_built_in_tagger(lang: str, layers: tuple[str, ...]) -> Tagger:
    return Tagger(lang, layers=layers)


def tag(
    text: str,
    lang: str = "auto",
    dct: Time | None = None,
    *,
    domain: str = "auto",
    pack: Path | None = None,
    layers: Layers | None = None,
) -> Result:
    """Tags one text. A built-in language stays loaded; a `pack` is reloaded at each call."""
    lang = clear_missing(lang) or "auto"
    if pack is None:
        tagger = _get_built_in_tagger(lang, () if layers is None else parse_layers(layers))
    else:
        tagger = Tagger(lang, pack=pack, layers=layers)
    return tagger._tag(Document(text, dct, None, domain))
