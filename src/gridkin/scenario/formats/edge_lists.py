"""A network as a list of links, a line for each. What could be read in two ways is refused."""

import csv
import re
import unicodedata
from array import array
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted
from gridkin.core.keys import fold
from gridkin.core.structure import Network
from gridkin.scenario.formats.named_graphs import check_weight, is_number, network_of

Row = tuple[int, list[str]]  # a line's number, and its fields

_LONGEST_LINE = 2**12
_FIRST_END, _SECOND_END = ("source", "from", "src"), ("target", "to", "dst")
_END = re.compile(
    rf"{'|'.join(_FIRST_END + _SECOND_END)}|(node|vertex|id|v)_?(id_?)?[12ab]|(from|to|source|target)_?\w+"
)
_SHEET_ERROR = r"#(N/A|[A-Z/0]+[!?])"
_COMMENT = re.compile(rf"\s*(?!{_SHEET_ERROR})(#|%|sep=)")
_NO_VALUE = re.compile(rf"{_SHEET_ERROR}|(?i:nan?|n/a|null|none|-?inf)")
_REMARKS = ("", "id", "label")  # columns that say nothing of the link itself


def _without_comment(number: int, line: str) -> str:
    line = re.sub(r"\s#(\s.*)?$", "", line.rstrip("\n"))
    if re.search(r"[\s,;|]#", line):
        raise Refusal(f"line {number:,}: # may begin a comment or a name; put a space after it, or quote the name")
    return line


def rows_of(path: Path) -> Iterator[Row]:
    """The first line that is no comment decides the delimiter."""
    delimiter = None
    with path.open(encoding="utf-8-sig") as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                if len(line) == _LONGEST_LINE or "\0" in line:
                    raise Refusal(f"line {number:,}: it is too long, or it is not text in UTF-8")
                if not line.strip(" \t\n,;") or _COMMENT.match(line):
                    continue
                if "#" in line and '"' not in line:
                    line = _without_comment(number, line)
                delimiter = delimiter or next((mark for mark in "\t;|," if mark in line.strip()), " ")
                if '"' in line:
                    text = line.strip() if delimiter == " " else line
                    fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
                else:
                    fields = line.split(delimiter) if delimiter != " " and delimiter in line else line.split()
                yield number, [field.strip() for field in fields]
        except UnicodeDecodeError:
            raise Refusal("it is not text in UTF-8; save it in that encoding") from None


def _columns(header: list[str]) -> tuple[int, int]:
    """Those of a link's two ends. pandas and R put an unnamed column of row numbers first."""
    names = list(map(fold, header))
    ends = [index for words in (_FIRST_END, _SECOND_END) for index, name in enumerate(names) if name in words]
    ends = ends if len(ends) == 2 else [index for index, name in enumerate(names) if name][:2]
    if len(ends) < 2:
        raise Refusal(f"its header {quoted(', '.join(header))} does not name two columns")
    return ends[0], ends[1]


def _check_other_field(name: str | None, text: str) -> None:
    """`name` is its column's, if there is a header. networkx writes a link's attributes in braces."""
    if name == "type" and fold(text) != "undirected":
        raise Refusal(f"the link's type is {quoted(text)}, and a network must be undirected")
    if name == "weight":
        check_weight(name, float(text) if is_number(text) else text)
    elif (
        name not in (*_REMARKS, "type") and text != "{}" and not (name is None and is_number(text) and float(text) == 1)
    ):
        what = f"a column {quoted(name)}" if name else quoted(text)
        remedy = "a network must be unweighted, with a line of two names for each link; quote a name that has spaces"
        raise Refusal(f"it has {what} besides its two nodes; {remedy}")


def _read_links(rows: Iterator[Row], header: list[str]) -> tuple[dict[str, int], "array[int]"]:
    """The number of each name, and the numbers of each link's two ends."""
    (source, target), names = _columns(header) if header else (0, 1), list(map(fold, header))
    numbers, ends = dict[str, int](), array("i")
    for line, fields in rows:
        if len(fields) <= max(source, target) or not (fields[source] and fields[target]):
            raise Refusal(f"line {line:,}: a link needs two nodes, and this is {quoted(', '.join(fields))}")
        for column, text in enumerate(fields) if len(fields) > 2 else ():
            if text and column not in (source, target):
                try:
                    _check_other_field(names[column] if column < len(names) else None, text)
                except Refusal as error:
                    raise Refusal(f"line {line:,}: {error}") from None
        ends.append(numbers.setdefault(fields[source], len(numbers)))
        ends.append(numbers.setdefault(fields[target], len(numbers)))
        if len(numbers) > limits.NODES or len(ends) > 4 * limits.EDGES:
            raise Refusal(f"it is past the limit of {limits.NODES:,} nodes or {limits.EDGES:,} links")
    return numbers, ends


def _is_header(first: list[str], later_names: dict[str, int]) -> bool:
    """For a first line of two words, or of the numbers 0 and 1, as pandas heads two columns."""
    if any(name in later_names for name in first):
        return False
    is_above_numbers = later_names and all(map(is_number, later_names)) and not is_number(first[0])
    if is_above_numbers or all(_END.fullmatch(fold(name)) for name in first):
        return True
    if later_names:
        remedy = "set network.header: true or false"
        raise Refusal(f"its first line, {quoted(', '.join(first))}, may be a header or a link; {remedy}")
    return False


def _check_names(names: list[str]) -> None:
    """Any text is a node, so a slip of the hand would become one in silence."""
    words = [name for name in names if not is_number(name)]
    if words and all(map(_NO_VALUE.fullmatch, words)):
        raise Refusal(f"{quoted(words[0])} stands where the number of a node should")
    spellings: dict[str, str] = {}
    for word in words:
        folded = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
        other = folded if is_number(folded) else spellings.setdefault(folded, word)
        if other != word:
            remedy = "write it in one way; if they are two, rename one, or use GraphML"
            raise Refusal(f"{quoted(other)} and {quoted(word)} may be one node; {remedy}")


def _has_header(first: list[str]) -> bool | None:
    """None if only the other lines can tell."""
    words = [field for field in first if field and field != "{}"]
    if first[0] == "" and len(words) > 1:
        return True
    if len(words) == 2 and (words == ["0", "1"] or not any(map(is_number, words))):
        return None
    return len(words) > 2 and all(re.fullmatch(r"[^\W\d][\w .-]*", word) for word in words)


def read_edge_list(path: Path, has_header: bool | None) -> Network:
    with path.open("rb") as file:
        head = file.read(_LONGEST_LINE)
    if re.search(rb"%%MatrixMarket|(?m:^\s*graph\s*\[)|(?i:\*vertices)", head):
        raise Refusal("it is in the Matrix Market, GML or Pajek format; save it as GraphML or as an edge list")
    rows = rows_of(path)
    if (first := next(rows, None)) is None:
        raise Refusal("it holds no links")
    if has_header is None and (has_header := _has_header(first[1])) is None:
        numbers, ends = _read_links(rows, [])
        if not _is_header(first[1][:2], numbers):
            ends.extend(numbers.setdefault(name, len(numbers)) for name in first[1][:2])
    else:
        numbers, ends = _read_links(rows, first[1]) if has_header else _read_links(chain([first], rows), [])
    if not ends:
        raise Refusal("it holds no links")
    _check_names(list(numbers))
    network = network_of(list(numbers), np.frombuffer(ends, np.intc).reshape(-1, 2))
    if network.edges.size == len(ends) and re.search(rb"(?im)^[#%] *(directed graph|asym)\b", head):  # SNAP, KONECT
        raise Refusal("a comment says that it is directed; to take its links as undirected, delete that line")
    return network
