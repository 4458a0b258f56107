"""Words that a concept asks for: as they are spelled, or as patterns.

In a pattern, `*` stands for any letters, `?` for one, `#` for a digit, and `[...]` for one of those
that are listed. `fnmatch` takes time in proportion to the text, so no pattern can hang a search.
"""

from fnmatch import fnmatchcase

from zeroc.pictures.lines import Line, folded


def fits_pattern(line: Line, pattern: str, whole: bool = False) -> bool:
    """Whether a line is as a pattern says or, unless the `whole` must be, one of its words.

    >>> [fits_pattern(Line(text, 0, 1, 1), "P-#") for text in ("P-1", "PT-1", "P-12", "see P-3")]
    [True, False, False, True]
    """
    glob = pattern.replace("[#]", "\0").replace("#", "[0-9]").replace("\0", "#")
    if whole:
        return len({folded(one, line.scanned) for one in (line.text, pattern)}) == 1 or fnmatchcase(
            line.text, glob
        )
    return line.says(pattern) or any(
        fnmatchcase(one, glob) for one in (line.text, *line.text.split())
    )
