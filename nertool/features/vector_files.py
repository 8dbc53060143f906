"""Reading word vectors: SENNA's layout, word2vec text and binary, GloVe, fastText `.vec`, gensim's files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from nertool.errors import NertoolError
from nertool.features.gensim_files import read_gensim
from nertool.text.source import UTF8, Encoding, Source, content_suffix, read_lines

GENSIM_SUFFIXES = (".kv", ".model", ".wordvectors", ".gensim")
_BLOCK = 4096  # rows parsed in one call
_BINARY_LIMIT = 8 << 30  # bytes
_BINARY_HEADER = re.compile(rb"(\d{1,10}) (\d{1,5}) ?\r?\n")
_FASTTEXT_MAGIC = b"\xba\x16\x4f\x2f"

Row = tuple[int, str]
"""A line with its number."""


@dataclass
class Vectors:
    """Row `i` of the float32 `matrix` belongs to `words[i]`, in the file's order."""

    words: list[str]
    matrix: np.ndarray
    unknown: np.ndarray | None = None
    padding: np.ndarray | None = None
    """The vectors of SENNA's UNKNOWN and PADDING, which are taken out of `words` and `matrix`."""
    senna: bool = False
    """Whether words are looked up as SENNA does: in lower case, with each number as `0`."""


def read_vectors(path: Path, encoding: Encoding = UTF8) -> Vectors:
    """Read a file of vectors, compressed or not, or SENNA's folder. The extension marks a binary format."""
    if layout := _senna_layout(path):
        vectors = _read_senna(*layout, encoding)
    elif content_suffix(path) in GENSIM_SUFFIXES:
        vectors = Vectors(*read_gensim(path))
    elif content_suffix(path) == ".bin":
        vectors = _read_binary(path, encoding)
    else:
        vectors = _read_text(path, encoding)
    if not vectors.matrix.size:
        raise NertoolError(f"{path} holds no vectors.")
    finite = np.isfinite(vectors.matrix).all(axis=1)
    if not finite.all():
        word = vectors.words[int(finite.argmin())]
        raise NertoolError(f"{path}: the vector of {word!r} is not finite. Mend or remove it.")
    return vectors


def _rows(path: Path, encoding: Encoding) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line := line.rstrip(" \t"):
            yield number, line


def _read_text(path: Path, encoding: Encoding) -> Vectors:
    rows = ((number, line.replace("\t", " ")) for number, line in _rows(path, encoding))
    head = list(islice(rows, 100))
    if not head:
        raise NertoolError(f"{path} holds no vectors.")
    promised = None
    if header := re.fullmatch(r" *(\d{1,10}) +(\d{1,5})", head[0][1]):
        promised, width = map(int, header.groups())
        del head[0]
    else:
        widths = [_count_numbers(line) for _, line in head]
        width = max(widths, key=widths.count)
    if not width:
        raise NertoolError(
            f"{path}: not word vectors: each line should hold a word and its numbers, set apart by spaces. "
            "A binary word2vec file is known by the extension .bin."
        )
    words: list[str] = []

    def numbers() -> Iterator[Row]:
        for number, line in chain(head, rows):
            word, _, rest = line.partition(" ")
            if rest.count(" ") != width - 1:
                word, rest = _split_odd_row(line, width, f"{path}:{number}")
            words.append(word)
            yield number, rest

    matrix = _parse(numbers(), width, path)
    if promised not in (None, len(words)):
        raise NertoolError(
            f"{path}: the header promises {promised:,} vectors, but there are {len(words):,}. "
            "Copy the file again, or remove its first line if you changed it on purpose."
        )
    return Vectors(words, matrix)


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _count_numbers(line: str) -> int:
    """How many numbers end the line, its first field apart."""
    fields = [field for field in line.split(" ")[:0:-1] if field]
    return next((count for count, field in enumerate(fields) if not _is_number(field)), len(fields))


def _split_odd_row(line: str, width: int, place: str) -> tuple[str, str]:
    """A key may hold spaces (`new york`, `apollo 11`), but a decimal at its end is a number too many."""
    fields = [field for field in line.split(" ") if field]
    key, numbers = fields[:-width], fields[-width:]
    if not key or (key[1:] and re.fullmatch(r"-?\d+\.\d{3,}(e-?\d+)?|-?[01]\.\d+|-\d+\.\d+", key[-1])):
        raise NertoolError(
            f"{place}: {_count_numbers(line)} numbers where {width} are expected. Mend or remove that line."
        )
    return " ".join(key), " ".join(numbers)


def _parse(rows: Iterable[Row], width: int, path: Path) -> np.ndarray:
    """Rows of `width` numbers as a matrix."""
    rows = iter(rows)
    blocks = [np.empty((0, width), np.float32)]
    while block := list(islice(rows, _BLOCK)):
        parsed = _parse_block([line for _, line in block], width)
        if parsed is None:
            number = next(number for number, line in block if _parse_block([line], width) is None)
            raise NertoolError(f"{path}:{number}: not a row of {width} numbers. Mend or remove that line.")
        blocks.append(parsed)
    return np.concatenate(blocks)


def _parse_block(lines: list[str], width: int) -> np.ndarray | None:
    if not all(map(str.strip, lines)):  # loadtxt would pass over them
        return None
    try:
        block = np.loadtxt(lines, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return block if block.shape == (len(lines), width) else None


def _senna_layout(path: Path) -> tuple[Path, Path] | None:
    """The word list and the numbers, given either of them or their folder."""
    if not path.is_dir() and not path.name.startswith(("words.lst", "embeddings.txt")):
        return None
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    places = [(folder, folder), (folder / "hash", folder / "embeddings")]
    if folder.name in ("hash", "embeddings"):
        places.append((folder.with_name("hash"), folder.with_name("embeddings")))
    for lists, numbers in places:
        words, matrix = sorted(lists.glob("words.lst*")), sorted(numbers.glob("embeddings.txt*"))
        if words and matrix:
            return words[0], matrix[0]
    if path.name.startswith("embeddings.txt"):  # a common name for any vectors
        return None
    raise NertoolError(
        f"{path}: SENNA's vectors need both words.lst and embeddings.txt. For other vectors, name the file."
    )


def _read_senna(listed: Path, numbers: Path, encoding: Encoding) -> Vectors:
    words = [word for _, word in _rows(listed, encoding)]
    rows = _rows(numbers, encoding)
    first = list(islice(rows, 1))
    matrix = _parse(chain(first, rows), len(first[0][1].split()) if first else 0, numbers)
    if len(matrix) != len(words):
        raise NertoolError(
            f"{listed} has {len(words):,} words, but {numbers} has {len(matrix):,} rows. Copy both again."
        )
    unknown, padding = (matrix[words.index(key)] if key in words else None for key in ("UNKNOWN", "PADDING"))
    kept = [row for row, word in enumerate(words) if word not in ("UNKNOWN", "PADDING")]
    return Vectors([words[row] for row in kept], matrix[kept], unknown, padding, senna=True)


def _read_binary(path: Path, encoding: Encoding) -> Vectors:
    with Source(path) as source:
        source.limit = _BINARY_LIMIT
        content = source.binary()
    header = _BINARY_HEADER.match(content)
    if not header:
        remedy = "Use its .vec file." if content.startswith(_FASTTEXT_MAGIC) else "Name a text file .txt."
        raise NertoolError(f"{path} is not in word2vec's binary format. {remedy}")
    count, width = map(int, header.groups())
    words, numbers, position = [], bytearray(), header.end()
    for row in range(1, count + 1):
        space = content.find(b" ", position)
        end = space + 1 + 4 * width
        if space < 0 or end > len(content):
            raise NertoolError(f"{path} is cut short at vector {row:,} of {count:,}. Copy it again.")
        try:
            words.append(content[position:space].lstrip(b"\n").decode(encoding.name))
        except UnicodeError as error:
            raise NertoolError(f"{path}: at word {row:,}, {encoding.refusal}.") from error
        numbers += content[space + 1 : end]
        position = end
    if content[position:].strip():
        raise NertoolError(f"{path} goes on after its {count:,} vectors. If it is text, name it .txt.")
    return Vectors(words, np.frombuffer(numbers, "<f4").reshape(count, width))
