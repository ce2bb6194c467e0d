"""
The second opinion on a link. The linker is quick, but takes the same topic for the same matter. So the few pairs that
it suspects are read together by a DeBERTa model that already knows contradiction from entailment.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from .encoder import HIDDEN, Report, fine_tune, padded, ranking_report
from .examples import ENDINGS, Statement
from .linker import JUST_SAID, Linker, current_of, earlier_of, relation_of, shares_of, stretches_of
from .quantize import in_four_bits

BASE = "cross-encoder/nli-deberta-v3-xsmall"
# Of its 128,000 tokens, which are in order of frequency. Rarer words are spelled in pieces.
VOCABULARY = 20_000
SIDE_TOKENS = 62
# No two tokens of a pair are further apart, and up to here DeBERTa's distances are exact.
SPAN = 128
FROZEN_LAYERS = 6
PAIRS_A_STEP = 16
# It learns on pairs from this chance of being linked, which is a little below the Writer's, and so many a statement.
SUSPECTED = 0.08
MOST_SUSPECTS = 3


@dataclass(frozen=True)
class Pair:
    ids: list[int]
    how: str
    # The linker's logits.
    first_opinion: Tensor


class Verifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        model = AutoModelForSequenceClassification.from_pretrained(BASE, hidden_dropout_prob=0.0).requires_grad_(False)
        self.encoder = nn.ModuleDict({"layers": model.deberta.encoder.layer, "pooler": model.pooler.dense})
        embeddings = model.deberta.embeddings
        self.words = nn.Embedding.from_pretrained(embeddings.word_embeddings.weight[:VOCABULARY].clone())
        self.norm, self.heads = embeddings.LayerNorm, model.config.num_attention_heads
        distances = model.deberta.encoder.get_rel_embedding()
        self.register_buffer("distances", distances[len(distances) // 2 - SPAN : len(distances) // 2 + SPAN].clone())
        for each in (self.encoder["layers"][FROZEN_LAYERS:], self.encoder["pooler"]):
            each.requires_grad_(True)
        # What is frozen is rounded as it will be shipped, so that the rest learns to live with that.
        for weights in (self.words.weight, *self.encoder["layers"][:FROZEN_LAYERS].parameters()):
            if weights.dim() == 2:
                weights.copy_(torch.mul(*in_four_bits(weights)).reshape(weights.shape))
        rows = [
            model.config.label2id[name]
            for name in ("neutral", "entailment", "contradiction", "neutral", "contradiction")
        ]
        self.verdict = nn.Linear(model.config.hidden_size, len(rows))
        self.verdict.weight.data = 0.3 * model.classifier.weight[rows]
        self.verdict.bias.data = torch.tensor([0.0, -1.0, 0.0, -2.0, -3.0])

        layout = json.loads(AutoTokenizer.from_pretrained(BASE).backend_tokenizer.to_str())
        layout["model"]["vocab"] = [[piece, round(score, 2)] for piece, score in layout["model"]["vocab"][:VOCABULARY]]
        layout["added_tokens"] = [each for each in layout["added_tokens"] if each["id"] < VOCABULARY]
        self.tokenizer_json = json.dumps({**layout, "normalizer": None}, ensure_ascii=False, separators=(",", ":"))
        self.tokenizer = Tokenizer.from_str(self.tokenizer_json)

    def forward(self, ids: Tensor) -> Tensor:
        head_width = self.words.embedding_dim // self.heads

        def by_head(states: Tensor) -> Tensor:
            return states.reshape(states.shape[0], -1, self.heads, head_width).transpose(1, 2)

        length = ids.shape[1]
        places = torch.arange(length)
        apart = (places[:, None] - places[None, :] + length).expand(ids.shape[0], self.heads, -1, -1)
        gaps = HIDDEN * (ids == 0).float()[:, None, None]
        states = self.norm(self.words(ids))
        for layer in self.encoder["layers"]:
            own = layer.attention.self
            query, key = by_head(own.query_proj(states)), by_head(own.key_proj(states))
            # All distances are projected before some are taken, so that ONNX Runtime does it once, on loading.
            far_query, far_key = (
                by_head(each(self.distances[None])).transpose(2, 3)[..., SPAN - length : SPAN + length]
                for each in (own.query_proj, own.key_proj)
            )
            value = by_head(own.value_proj(states))
            scores = query @ key.transpose(2, 3) + (query @ far_key).gather(3, apart)
            scores = scores + (key @ far_query).gather(3, apart.transpose(2, 3)).transpose(2, 3)
            attention = (scores / (3 * head_width) ** 0.5 + gaps).softmax(3)
            if layer is self.encoder["layers"][-1]:
                attention, states = attention[:, :, :1], states[:, :1]
            states = layer.attention.output((attention @ value).transpose(1, 2).flatten(2), states)
            states = layer.output(layer.intermediate(states), states)
        return self.verdict(functional.gelu(self.encoder["pooler"](states[:, 0])))

    def ids_of(self, statements: Sequence[Statement], new: int, old: int) -> list[int]:
        """As the Writer lays a pair out."""
        lead = "Just now, " if statements[new]["features"][old - new][JUST_SAID] else ""
        texts = lead + statements[old].get("storedWords", statements[old]["words"]), statements[new]["words"]
        older, newer = (self.tokenizer.encode(text).ids for text in texts)
        return [*older[:-1][: SIDE_TOKENS + 1], older[-1], *newer[1:-1][:SIDE_TOKENS], newer[-1]]


def suspects_of(pairs: Sequence[tuple[int, int]], logits: Tensor) -> set[int]:
    """The places of the pairs that get a second opinion."""
    chances = (1 - logits.softmax(1)[:, 0]).tolist()
    suspects: dict[int, list[int]] = {}
    for at in sorted(range(len(pairs)), key=chances.__getitem__, reverse=True):
        if chances[at] >= SUSPECTED:
            suspects.setdefault(pairs[at][0], []).append(at)
    return {at for own in suspects.values() for at in own[:MOST_SUSPECTS]}


@torch.no_grad()
def pairs_of(model: Verifier, linker: Linker, chats: Sequence[list[Statement]], with_missed: bool) -> list[Pair]:
    """What the linker suspects in the labelled statements and, for teaching, the changes that it missed."""
    pairs = []
    for statements in (stretch for chat in chats for stretch in (stretches_of(chat) if with_missed else [chat])):
        allowed = current_of(statements) & torch.tensor([with_missed or each["keep"] for each in statements])[:, None]
        judged = linker.eval().link(statements, allowed)
        suspects = suspects_of(judged.pairs, judged.logits)
        for at, (new, old) in enumerate(judged.pairs):
            how = relation_of(statements[new], old)
            if at in suspects or (with_missed and how in ENDINGS):
                pairs.append(Pair(model.ids_of(statements, new, old), how, judged.logits[at]))
    return list({tuple(pair.ids): pair for pair in pairs}.values())


@torch.no_grad()
def pairs_in_use(model: Verifier, linker: Linker, statements: list[Statement], kept: Sequence[bool]) -> list[Pair]:
    """What the linker suspects among the sentences that the selector keeps, its mistakes included."""
    allowed = earlier_of(statements) & torch.tensor(kept)[:, None] & torch.tensor(kept)[None, :]
    for new, each in enumerate(statements):
        allowed[new + 1 :, [link["to"] for link in each["links"] if link["how"] in ENDINGS]] = False
    judged = linker.eval().link(statements, allowed)
    suspects = suspects_of(judged.pairs, judged.logits)
    return [
        Pair(model.ids_of(statements, new, old), how, judged.logits[at])
        for at, (new, old) in enumerate(judged.pairs)
        if (how := relation_of(statements[new], old)) in ENDINGS or at in suspects
    ]


def together(first_opinion: Tensor, second_opinion: Tensor) -> Tensor:
    return 0.35 * first_opinion.log_softmax(-1) + 0.65 * second_opinion.log_softmax(-1)


def train(model: Verifier, pairs: list[Pair], held: list[Pair], epochs: int, rate: float) -> Iterator[Report]:
    def batches(_: int) -> list[list[Pair]]:
        mixed = sorted(pairs, key=lambda pair: len(pair.ids) + 4 * random.random())
        return [mixed[at : at + PAIRS_A_STEP] for at in range(0, len(mixed), PAIRS_A_STEP)]

    def loss_of(batch: list[Pair]) -> Tensor:
        right = torch.tensor([shares_of(pair.how) for pair in batch])
        return functional.cross_entropy(model(padded([pair.ids for pair in batch])), right)

    return fine_tune(model, batches, loss_of, lambda: validate(model, held), epochs, rate)


def validate(model: Verifier, pairs: Sequence[Pair]) -> Report:
    """Among the suspected pairs: the linker's average precision, this model's, and the report of both together."""
    known = [pair for pair in pairs if pair.how != "doubts"]
    changes = [pair.how in ENDINGS for pair in known]

    def report(logits: list[Tensor]) -> Report:
        chances = [each.softmax(0)[2:].sum().item() for each in logits]
        return ranking_report(list(zip(chances, changes, strict=True)), sum(changes))

    firsts, seconds = [pair.first_opinion for pair in known], [model(padded([pair.ids]))[0] for pair in known]
    both = report([together(*each) for each in zip(firsts, seconds, strict=True)])
    return {"linkerAp": report(firsts)["ap"], "verifierAp": report(seconds)["ap"], **both}
