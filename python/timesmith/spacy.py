"""A spaCy component: `nlp.add_pipe("timesmith")` fills a span group for each layer."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

from ._errors import Error
from ._spacy_extensions import register_extensions, remove_result, store_result
from ._tagger import Document, Tagger

_PACK_FILE_NAME = "pack.tspack"
_DEFAULT_SPANS_KEY = "timexes"


def _make_label(token: Token) -> str:
    parts = [token.pos_, *token.morph]
    parts += [f"{name}={v}" for name, v in (("Lemma", token.lemma_), ("XPOS", token.tag_)) if v]
    return " ".join(parts)


def _make_document(doc: Doc) -> Document:
    document = Document(doc.text, doc._.dct)
    if doc.has_annotation("SENT_START"):
        document = document._replace(sentences=[(s.start_char, s.end_char) for s in doc.sents])
    # Tokens without tags would disable the pack's own model.
    if doc.has_annotation("POS"):
        words = [token for token in doc if not token.is_space]
        document = document._replace(
            tokens=[(word.idx, word.idx + len(word)) for word in words],
            pos=[_make_label(word) for word in words],
            universal_pos=True,
            lemmas=[word.lemma_ for word in words] if doc.has_annotation("LEMMA") else None,
        )
    return document


def _add_entities(doc: Doc, spans: Iterable[Span]) -> None:
    """Entities cannot overlap. Existing ones stay; otherwise the longer span is preferred."""
    candidates = [span for span in spans if not any(token.ent_type for token in span)]
    doc.set_ents(filter_spans(candidates), default="unmodified")


class TimexComponent:
    """Adds a span for each annotation: its label is the type, and its `kb_id_` the value."""

    def __init__(
        self, options: dict[str, Any], spans_key: str, tagger: Tagger | None, set_ents: bool = False
    ) -> None:
        """`options` are the arguments of Tagger. Without `tagger`, it is loaded at first use."""
        self._options = options
        self._tagger = tagger
        self._layer_keys: dict[str, str] | None = None
        self.spans_key = spans_key
        self.set_ents = set_ents

    @property
    def tagger(self) -> Tagger:
        if self._tagger is None:
            self._tagger = Tagger(**self._options)
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        result = self.tagger.tag(_make_document(doc))
        layer_keys = self._get_layer_keys()
        remove_result(doc, self.spans_key, layer_keys.values())
        timex_spans, annotation_spans = store_result(doc, self.spans_key, result)
        doc.spans[self.spans_key] = timex_spans
        for layer, key in layer_keys.items():
            doc.spans[key] = annotation_spans.get(layer, [])
        if self.set_ents:
            _add_entities(doc, chain(*annotation_spans.values(), timex_spans))
        return doc

    def _get_layer_keys(self) -> dict[str, str]:
        """Returns the key in `doc.spans` of each running layer that has a non-TIMEX3 type."""
        if self._layer_keys is None:
            layers = {t["layer"] for t in self.tagger.schema["types"] if not t["is_timex"]}
            has_prefix = self.spans_key != _DEFAULT_SPANS_KEY or self.spans_key in layers
            prefix = f"{self.spans_key}_" if has_prefix else ""
            self._layer_keys = {
                name: prefix + name for name in self.tagger.layers if name in layers
            }
        return self._layer_keys

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Returns the compiled `pack`, or nothing for a built-in language."""
        return self.tagger.compiled_pack() if self._options["pack"] else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TimexComponent":
        if data:
            # Only a pack that is loaded from a file is rebuilt if another version compiled it.
            with TemporaryDirectory() as directory:
                Path(directory, _PACK_FILE_NAME).write_bytes(data)
                self.from_disk(directory)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pack_file = Path(path, _PACK_FILE_NAME)
        data = self.to_bytes()
        # An earlier pipeline's pack must not survive in the same directory.
        pack_file.unlink(missing_ok=True)
        if data:
            pack_file.parent.mkdir(parents=True, exist_ok=True)
            pack_file.write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "TimexComponent":
        pack_file = Path(path, _PACK_FILE_NAME)
        if pack_file.exists():
            options: dict[str, Any] = {**self._options, "pack": pack_file}
            self._tagger = Tagger(**options)
            self._layer_keys = None
        return self


@Language.factory(
    "timesmith",
    default_config={
        "lang": None,
        "domain": "auto",
        "dct": None,
        "pack": None,
        "layers": None,
        "spans_key": _DEFAULT_SPANS_KEY,
        "set_ents": False,
    },
    assigns=["doc.spans", "doc._.links", "span._.timex", "span._.annotation"],
)
def make_component(
    nlp: Language,
    name: str,
    lang: str | None,
    domain: str,
    dct: str | None,
    pack: str | None,
    layers: str | list[str] | None,
    spans_key: str,
    set_ents: bool,
) -> TimexComponent:
    options: dict[str, Any] = dict(
        lang=lang or nlp.lang or "en", domain=domain, dct=dct, pack=pack, layers=layers
    )
    try:
        tagger = Tagger(**options)
    except Error:
        # spaCy calls this factory before from_disk supplies the saved copy of `pack`, whose
        # original may be gone. Without a saved copy, the first document raises the error.
        if pack is None:
            raise
        tagger = None
    return TimexComponent(options, spans_key, tagger, set_ents)


register_extensions()
