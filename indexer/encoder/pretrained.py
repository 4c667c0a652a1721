"""Downloads and loads a BERT-like model, without the layers above those in use."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import torch
from huggingface_hub import constants
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from diglot_core.model.errors import ModelError

LABSE = "sentence-transformers/LaBSE"
_REVISIONS = {LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b"}
"""The shipped models were trained on these exact weights."""


@dataclass(frozen=True)
class Pretrained:
    name: str
    model: PreTrainedModel
    tokenizer: Tokenizer
    first_id: int
    last_id: int
    padding_id: int
    unknown_id: int
    pooler: torch.nn.Module | None
    """Makes a sentence vector from the last layer. Detached, so that the model skips it."""

    @property
    def window(self) -> int:
        """How many subwords fit at once. RoBERTa spends two more positions than BERT's two."""
        return int(self.model.config.max_position_embeddings) - 4

    @property
    def depth(self) -> int:
        return int(self.model.config.num_hidden_layers)

    @property
    def fingerprint(self) -> str:
        """A hash that identifies the weights, whatever their name or folder."""
        table: Any = self.model.get_input_embeddings()
        return sha256(table.weight[:256].cpu().numpy().tobytes()).hexdigest()[:16]


def load_pretrained(name: str, depth: int) -> Pretrained:
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        # Try the local cache first, so that a downloaded model works offline.
        return _load(name, depth, local_files_only=True)
    except (OSError, ValueError):
        pass
    try:
        return _load(name, depth, local_files_only=False)
    except Exception as error:  # the hub's client lets its transport's own errors through
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            "Cannot fetch the model %(name)s: %(cause)s Check the name and your connection to "
            "%(address)s.",
            name=name,
            cause=cause,
            address=constants.ENDPOINT,
        ).in_terminal(
            "Or download the model elsewhere, and give its folder with --model."
        ) from error


def _load(name: str, depth: int, **options: Any) -> Pretrained:
    if options["local_files_only"]:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    else:
        logging.enable_progress_bar()  # type: ignore[no-untyped-call]
    options["revision"] = _REVISIONS.get(name, "main")
    config = AutoConfig.from_pretrained(name, **options)
    config.num_hidden_layers = min(depth, config.num_hidden_layers)
    model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **options)
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) < model.config.vocab_size / 2:
        raise OSError("its vocabulary file is missing")
    backend: Tokenizer = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    # Treat "[SEP]" in a text as plain characters.
    backend.encode_special_tokens = True
    pooler, model.pooler = getattr(model, "pooler", None), None
    return Pretrained(
        name,
        model.eval().requires_grad_(False),
        backend,
        tokenizer.cls_token_id,
        tokenizer.sep_token_id,
        tokenizer.pad_token_id,
        tokenizer.unk_token_id,
        pooler,
    )
