"""Finds dates, times, durations and sets in text, and gives them TIMEX3 values.

>>> import timesmith
>>> timesmith.tag("It shut on Friday.", dct="2021-03-10")[0].value
'2021-03-05'
"""

from ._annotations import Annotation, Coordinate, Link, Timex
from ._errors import Error
from ._native import languages
from ._native import version as _version
from ._results import Result, to_pandas
from ._tagger import Document, Tagger, tag
from ._workbench import check, evaluate

__version__ = _version()
__all__ = [
    "Annotation",
    "Coordinate",
    "Document",
    "Error",
    "Link",
    "Result",
    "Tagger",
    "Timex",
    "check",
    "evaluate",
    "languages",
    "tag",
    "to_pandas",
]
