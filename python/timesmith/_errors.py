class Error(ValueError):
    """An invalid document, option or pack.

    `code` is what a program branches on, such as "not_found". docs/library.md lists the codes.
    """

    def __init__(self, message: str = "", code: str = "invalid_argument") -> None:
        super().__init__(message)
        self.code = code


class UntaggedDocumentError(Error, TypeError):
    """Raised on reading the annotations of a Result that has an `error`.

    pandas and numpy probe objects with len() and iter(), and take a TypeError to mean a scalar.
    """
