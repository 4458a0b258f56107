"""Grids as text: CSV and other tables, printed arrays, and rows of `#` and `.`.

- Titles above the grid, remarks after `# `, common indentation and empty lines are left out.
- In a sheet without any 0, blank cells are the background. In characters without any `.` or 0,
  spaces and empty lines are.
- A first row that counts up from 0 through four or more cells is taken for a header, with a
  warning, unless a blank corner shows that it is one. So is a first column that counts through five
  or more.
"""

import csv
import re
import textwrap

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError

Rows = list[list[str]]
Lines = dict[int, str]
"""Lines by their number in the file."""

_NUMBER = re.compile(r"[+-]?\d+(\.\d*)?(e[+-]?\d+)?", re.IGNORECASE)
_WORDS = {".": "0", "#": "1", "false": "0", "true": "1"}
_DRAWN = re.compile(r"[\d.# ]*")
_RULE = re.compile(r"[\s|:+]*[-=]{2}[-=\s|:+]*|\s*(```|~~~)\w*\s*")
_REMARK = re.compile(r"# (?!true|false)[^\W\d]{2}", re.IGNORECASE)
_SUMS = re.compile(r"(grand )?(totals?|sums?|all|mean|average):?", re.IGNORECASE)
_SHORTENED = re.compile(r"\d\.?,?\s+\.\.\.,?\s+\d|^\s*\.\.\.,?\s*\n\s*\[|^\.\.\s+\.\.", re.M)


def text_rows(text: str, source: str) -> tuple[Rows, str]:
    """The cells of a grid, and what was assumed about them. Titles above it are left out."""
    text = textwrap.dedent("\n".join(text.replace("\xa0", " ").splitlines()))
    if text.count("\n") > 32 * limits.GRID_SIDE:
        raise LimitError(f"{source}: more rows than the limit of {limits.GRID_SIDE}")
    lines = {n: line for n, line in enumerate(text.split("\n"), 1) if not _RULE.fullmatch(line)}
    lines = {n: line for n, line in lines.items() if not _REMARK.match(line)}
    if re.match(r"\s*[(\[]\s*\(\s*\d", text):  # Rows as tuples.
        text = text.translate(str.maketrans("()", "[]"))
    if _SHORTENED.search(text) and re.search(r"[\[\]]|\d\s+\d+\s+\d", text):
        raise ZeroCError(f"{source}: it was printed with '...' for some cells; save all of them")
    if re.search(r"^ *\[\d+,\]", text, re.M):
        return _r_matrix(lines, source), ""
    if opening := re.search(r"\[[\s\[]*([-+]?\d[\d.e+-]*|True|False)[\s,;\]]", text):
        before = text[: opening.start()].rpartition("\n")[2]
        if re.fullmatch(r"\s*(\w+\s*=\s*)?([\w.]+\()?\s*", before) and "rows x" not in text:
            return _printed(text[opening.start() :], source), ""
    return _drawn(lines, source) or _table(lines, source)


def _value(cell: str) -> str | None:
    """A cell as a number's text, "" if it is blank, or None."""
    return cell if not cell or _NUMBER.fullmatch(cell) else _WORDS.get(cell.lower())


def _values(cells: list[str], where: str) -> list[str]:
    values = list(map(_value, cells))
    if None in values:
        raise ZeroCError(f"{where}: {cells[values.index(None)][:20]!r} is not a colour number")
    return [value or "" for value in values]


def _r_matrix(lines: Lines, source: str) -> Rows:
    """R prints a wide matrix in blocks of columns, each row after its label `[1,]`."""
    rows: dict[str, list[str]] = {}
    for number, line in lines.items():
        label, *cells = line.split() or [""]
        if re.fullmatch(r"\[\d+,\]", label):
            rows.setdefault(label, []).extend(_values(cells, f"{source}: line {number}"))
        elif "omitted" in line:
            raise ZeroCError(f"{source}: line {number}: R left rows out; save all of them")
    return list(rows.values())


def _printed(text: str, source: str) -> Rows:
    """An array as NumPy, PyTorch, Python or MATLAB writes it. Long rows may be wrapped."""
    body, _, after = text.rpartition("]")
    pieces = re.split(r"\[([^\[\]]*)\]", body + "]")
    outside, rows = re.sub(r"[\s,]", "", "".join(pieces[::2])), pieces[1::2]
    loose = "".join(pieces[2:-1:2]).strip(", \t\n") or re.search(r"^\s*\d", after, re.M)
    if outside not in ("", "[]") or loose or not body:
        raise ZeroCError(f"{source}: its brackets do not hold one list of rows of numbers")
    if len(rows) == 1 and not outside:
        rows = [row for row in re.split(r"[;\n]", rows[0]) if row.strip()]
    cells = (row.replace(",", " ").split() for row in rows)
    return [_values(row, f"{source}: row {number}") for number, row in enumerate(cells, 1)]


def _drawn(lines: Lines, source: str) -> tuple[Rows, str] | None:
    """One character for each cell. Without any `.` or 0, spaces are the background."""
    listed = [line.expandtabs().rstrip() for line in lines.values()]
    first = next((i for i, line in enumerate(listed) if line and _DRAWN.fullmatch(line)), None)
    if first is None or not all(map(_DRAWN.fullmatch, listed[first:])):
        return None
    art = textwrap.dedent("\n".join(listed[first:])).rstrip().split("\n")
    marks, words = set("".join(art)), [line.split() for line in art if line]
    apart, blank = max(map(len, words)) > 1, not marks & {".", "0"}
    if apart and not (blank and "#" in marks and not any("\t" in line for line in lines.values())):
        return None
    if max(map(len, art)) > 2 * limits.GRID_SIDE:
        raise LimitError(f"{source}: more columns than the limit of {limits.GRID_SIDE}")
    title = listed[first - 1].strip() if first else ""
    odd = re.sub(r"[\d.#]", "", title)
    if len(title) == len(art[0].strip()) and 0 < 2 * len(odd) <= len(title) and " " not in odd:
        _values(list(odd), f"{source}: line {list(lines)[first - 1]}")
    assumed = ""
    if not blank:
        art, assumed = [word for (word,) in words], _joined([bool(line) for line in art])
    elif apart and not any(line[1::2].strip() for line in art):
        art, assumed = [line[::2] for line in art], "took every other space to part its cells"
    width = max(map(len, art)) if blank else 0
    return [_values(list(line.ljust(width).replace(" ", "0")), source) for line in art], assumed


def _joined(filled: list[bool]) -> str:
    """A note if blank lines part blocks of rows, which may be grids of their own."""
    pattern = "".join("x" if one else " " for one in filled)
    several = sum(len(block) > 1 for block in pattern.split()) > 1
    return "read the blocks between its blank lines as one grid" if several else ""


def _table(lines: Lines, source: str) -> tuple[Rows, str]:
    """Cells between separators. In a sheet without any 0, blank cells are the background."""
    last = next((line for line in reversed(lines.values()) if re.search(r"[\d.#]", line)), "")
    marks = ";\t|," if "\t" in last.strip() else ";|,\t"
    separator = next((mark for mark in marks if mark in last or not last), " ")
    if not last:  # Only words, such as TRUE and FALSE.
        separator = next((mark for mark in marks if mark in "".join(lines.values())), " ")
    split = {n: _cells(line, separator) for n, line in lines.items() if line.strip(" ")}
    if separator == "|":  # A Markdown table has bars at both ends.
        split = {n: row[1:-1] if row[:1] == row[-1:] == [""] else row for n, row in split.items()}
    header, rows = _below_titles(split)
    ends_blank = all(row[-1:] == [""] for row in rows.values())
    if ends_blank and any("0" in row for row in rows.values()):  # Lines end in a separator.
        rows = {number: row[:-1] for number, row in rows.items()}
        header = header[:-1] if header[-1:] == [""] else header
    if not any(map(any, rows.values())):
        raise ZeroCError(
            f"{source}: holds no grid of colour numbers; write each row on a line, as in 0 1 1 0"
        )
    for number, row in rows.items():
        if row and _SUMS.fullmatch(row[0]):
            raise ZeroCError(f"{source}: line {number}: {row[0]!r} is no row of cells; delete it")
    rows, assumed = _without_names(header, rows)
    rows = {n: _values(row, f"{source}: line {n}") for n, row in rows.items()}
    filled = {number: row for number, row in rows.items() if any(row)}
    if not filled:
        raise ZeroCError(
            f"{source}: holds no grid of colour numbers; write each row on a line, as in 0 1 1 0"
        )
    assumed = assumed or _joined([n in rows for n in range(min(rows), max(rows) + 1)])
    used = [index for row in filled.values() for index, cell in enumerate(row) if cell]
    first, stop = min(used), max(used) + 1
    holed = next((number for number, row in filled.items() if not all(row[first:stop])), None)
    if holed is None and (any("0" in row for row in filled.values()) or not _gapped(rows)):
        return [row[first:stop] for row in filled.values()], assumed
    if any("0" in split[number][-len(row) :] for number, row in filled.items()):
        raise ZeroCError(f"{source}: line {holed}: a cell is empty; write 0 for the background")
    return [[cell or "0" for cell in row] for row in rows.values()], assumed


def _gapped(rows: dict[int, list[str]]) -> bool:
    """Whether a row of blank cells lies between others."""
    return " " in "".join("x" if any(row) else " " for row in rows.values()).strip()


def _cells(line: str, separator: str) -> list[str]:
    if separator == " " and '"' not in line:
        return line.split()
    try:
        line = line.strip() if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip().replace(",", ".") for cell in cells]


def _below_titles(split: dict[int, list[str]]) -> tuple[list[str], dict[int, list[str]]]:
    """The last line of words, and the rows from the first that is mostly numbers."""
    header: list[str] = []
    rows: dict[int, list[str]] = {}
    for number, cells in split.items():
        if not any(map(any, rows.values())):
            words = [_value(cell) is None for cell in cells]
            named = len(cells) > 2 and not any(words[1:]) and any(cells[1:])
            remark = cells[:1] == ["#"] and (len(cells) == 1 or any(words))
            if remark or (any(words) and not named and 2 * sum(words) >= sum(map(bool, cells))):
                header, rows = cells, {}
                continue
        rows[number] = cells
    return header, rows


def _counts(cells: list[str], *starts: int) -> bool:
    numbers = [float(cell) if _NUMBER.fullmatch(cell) else None for cell in cells]
    return any(numbers == list(range(at, at + len(cells))) for at in starts)


def _without_names(
    header: list[str], rows: dict[int, list[str]]
) -> tuple[dict[int, list[str]], str]:
    """The rows without a header of numbers and a column of names, as pandas and R write them."""
    top, *body = [row for row in rows.values() if any(row)]
    width, left_out, kept = len(body[0] if body else top), list[str](), list[str]()
    cornered = len(top) == width - 1 or _value(top[0]) in ("", None)
    names = top[1:] if len(top) == width else top
    sure = cornered and len(names) > 1 and _counts(names, 0, 1) and len(body) > 0
    if sure and _counts(names, 1):  # The blank corner may be a cell of the background.
        sure = len(names) > 10 or (len(body) > 1 and _counts([row[0] for row in body], 0, 1))
    if sure and _counts(names, 0) and len(top) < width:
        sure = len(body) > 1 and _counts([row[0] for row in body], 0, 1)
    if not sure and body and (_counts(top, 0) or (len(top) > 10 and _counts(top, 1))):
        going_on = _counts(top + body[0], 0, 1)
        (left_out if len(top) > 3 and not going_on else kept).append("row")
    if sure or left_out:
        number = next(number for number, row in rows.items() if row is top)
        rows = {n: row for n, row in rows.items() if n > number}
    column = [row[0] for row in rows.values() if any(row)]
    headed = len(header) == width - 1 or (len(header) == width and not header[0])
    if sure or all(_value(cell) is None for cell in column):
        indexed = True
    elif headed and any(header[1:]):
        indexed = len(set(column)) == len(column) and (header[0] == "" or _counts(column, 0, 1))
    else:
        counting = len(column) > 2 and _counts(column, 0, 1)
        indexed = counting and len(column) > 4 and width > 1
        if counting:
            (left_out if indexed else kept).append("column")
    if indexed:
        rows = {number: row[1:] for number, row in rows.items()}
    if left_out:
        what = " and ".join(left_out)
        return rows, f"left out its first {what}, which counts up as a header or an index does"
    if "row" in kept and len(top) == 3 and not going_on:
        return rows, "took its first row for cells, though it counts up as a header does"
    return rows, ""
