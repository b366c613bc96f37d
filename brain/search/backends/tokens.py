"""Text to token ids, for the ONNX back end."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

Tokenizer = Callable[[str | tuple[str, str]], list[int]]
GENERAL, PIECES = "tokenizer.json", "sentencepiece.bpe.model"
_START, _END, _UNKNOWN = 0, 2, 3  # in XLM-R, whose other ids are SentencePiece's plus one
_PROBE = ("Wat kost de Crème brûlée?", "Ｆ-2026/87:  € 4.200,00\nпривет 日本語 \U000e0101")
# By the digest of their file. The model and the reranker have the same, and it is large.
_processors: WeakValueDictionary[bytes, Any] = WeakValueDictionary()


def agree(pieces_file: Path, general_file: Path) -> bool:
    by_pieces = _pieces(pieces_file, 99)
    by_general = _general(general_file, 99)
    return by_pieces(_PROBE) == by_general(_PROBE)


def tokenizer_load(folder: Path, most: int) -> Tokenizer:
    if (folder / PIECES).exists():
        return _pieces(folder / PIECES, most)
    return _general(folder / GENERAL, most)


def _pieces(file: Path, most: int) -> Tokenizer:
    import sentencepiece

    digest = hashlib.sha256(file.read_bytes()).digest()
    processor = _processors.get(digest)
    if processor is None:
        processor = _processors[digest] = sentencepiece.SentencePieceProcessor(model_file=str(file))

    def ids(text: str) -> list[int]:
        return [each + 1 if each else _UNKNOWN for each in processor.encode(text)]

    def encode(text: str | tuple[str, str]) -> list[int]:
        if isinstance(text, str):
            return [_START, *ids(text)[: most - 2], _END]
        first = [_START, *ids(text[0])[: most // 2], _END, _END]
        return [*first, *ids(text[1])[: most - len(first) - 1], _END]

    return encode


def _general(file: Path, most: int) -> Tokenizer:
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(file))
    if tokenizers.__version__.startswith("0."):  # which sentence-transformers brings with it
        tokenizer.no_padding()
        tokenizer.enable_truncation(most)
        return lambda text: tokenizer.encode(*([text] if isinstance(text, str) else text)).ids
    tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(most)
    compiled = tokenizer.compile()
    return lambda text: compiled.encode(text).ids
