"""Python's values as those of a PDF."""

from typing import Any

from pypdf import generic


def pdf_value(value: Any) -> Any:
    """A plain string is a name."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            return generic.DictionaryObject({pdf_value(k): pdf_value(v) for k, v in value.items()})
        case list():
            return generic.ArrayObject(map(pdf_value, value))
        case str():
            return generic.NameObject(value)
        case int():
            return generic.NumberObject(value)
    return generic.FloatObject(value)
