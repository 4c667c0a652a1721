"""Shrinks slovnet's Russian tagger and its word vectors, which come in the natasha package.

That package cannot be a dependency: it needs pymorphy2, whose packages overwrite pymorphy3's.
"""

import gzip
import io
import tarfile
import zipfile
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from navec import Navec
from navec.vocab import PAD, UNK, Vocab

from indexer.words.languages.russian import TAGGER, VECTORS, stand_in

_KEPT = 30_000
"""The commonest words keep their vectors. Any other gets that of a typical word with its tags."""
_LEAST_MEMBERS = 3
_TAGGER = "natasha/data/model/slovnet_morph_news_v1.tar"
_VECTORS = "natasha/data/emb/navec_news_v1_1B_250K_300d_100q.tar"


def write(wheel: Path, folder: Path, kept: int = _KEPT) -> None:
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(wheel) as package, TemporaryDirectory() as scratch:
        (licence,) = (name for name in package.namelist() if name.endswith("/LICENSE"))
        (folder / "LICENSE").write_bytes(package.read(licence))
        whole = Navec.load(package.extract(_VECTORS, scratch))
        words = [word for word in whole.vocab.top() if word not in (UNK, PAD)]
        sources = {word: word for word in [*words[:kept], UNK, PAD]} | _typical(whole, words[kept:])
        small = whole.sampled(list(sources.values()))
        small.vocab = Vocab(list(sources), small.vocab.counts)
        small.dump(str(folder / VECTORS))
        _with_words(Path(package.extract(_TAGGER, scratch)), list(sources), folder / TAGGER)


def _typical(vectors: Navec, words: list[str]) -> dict[str, str]:
    """By stand-in: the word of that kind whose vector is nearest to their mean."""
    kinds = defaultdict(list)
    for word in filter(str.isalpha, words):
        kinds[stand_in(word)].append(word)
    typical = {}
    for kind, members in kinds.items():
        if len(members) >= _LEAST_MEMBERS:
            rows = np.array([vectors[word] for word in members])
            typical[kind] = members[np.linalg.norm(rows - rows.mean(axis=0), axis=1).argmin()]
    return typical


def _with_words(tagger: Path, words: list[str], output: Path) -> None:
    with tarfile.open(tagger) as old, tarfile.open(output, "w") as new:
        for member in old:
            content = old.extractfile(member)
            if member.name == "vocabs/word.gz":
                packed = gzip.compress("\n".join(words).encode(), mtime=0)
                member.size, content = len(packed), io.BytesIO(packed)
            new.addfile(member, content)
