"""
The model that tells what a new statement does to an earlier one. Each record is encoded once, alone. Its vector finds
the few nearest records, and a small judge then aligns the two records' tokens and weighs what agrees and what differs.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .encoder import HIDDEN, Encoder, Report, fine_tune, padded, ranking_report
from .examples import ENDINGS, RELATIONS, Statement, Tokens

CANDIDATES = 6
FEATURES = 10
STATE_WIDTH = 192
JUDGE_WIDTH = 128
# A record that was stated in one of the last two messages is a candidate, however unlike it is.
JUST_SAID = 7
STATEMENTS_A_STEP = 32
STRETCH = 72


class Side(nn.Module):
    """One record's tokens, each beside what it best matches in the other record."""

    def __init__(self) -> None:
        super().__init__()
        self.compare = nn.Sequential(nn.Linear(3 * STATE_WIDTH, JUDGE_WIDTH), nn.GELU())
        self.matches = nn.Linear(2, JUDGE_WIDTH)
        self.weights = nn.Linear(STATE_WIDTH, 4)

    def forward(self, own: Tensor, other: Tensor, alike: Tensor, same: Tensor, gaps: Tensor) -> tuple[Tensor, Tensor]:
        aligned = (10 * alike + 2 * same).softmax(2) @ other
        best = torch.stack([4 * alike.amax(2) - 2, same.amax(2)], 2)
        tokens = self.compare(torch.cat([own, own - aligned, own * aligned], 2)) + self.matches(best)
        return tokens, ((self.weights(own) + gaps[:, :, None]).softmax(1).transpose(1, 2) @ best).flatten(1)


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.newer, self.older = Side(), Side()
        self.attend = nn.Linear(JUDGE_WIDTH, 3 * JUDGE_WIDTH)
        self.mix = nn.Sequential(nn.Linear(2 * JUDGE_WIDTH, JUDGE_WIDTH), nn.GELU())
        self.plain = nn.Linear(FEATURES + 17, JUDGE_WIDTH)
        self.pooled = nn.Sequential(nn.Dropout(0.2), nn.Linear(4 * JUDGE_WIDTH, JUDGE_WIDTH))
        self.verdict = nn.Linear(JUDGE_WIDTH, len(RELATIONS))

    def forward(self, new: Tensor, new_ids: Tensor, old: Tensor, old_ids: Tensor, features: Tensor) -> Tensor:
        """Logits by pair. `features` ends with the cosine of the two vectors. Padding has the id 0."""
        new_gaps, old_gaps = HIDDEN * (new_ids == 0).float(), HIDDEN * (old_ids == 0).float()
        alike = functional.normalize(new, dim=2) @ functional.normalize(old, dim=2).transpose(1, 2)
        same = (new_ids[:, :, None] == old_ids[:, None, :]).float()
        first, covered = self.newer(new, old, alike + old_gaps[:, None], same, new_gaps)
        second, kept = self.older(old, new, alike.transpose(1, 2) + new_gaps[:, None], same.transpose(1, 2), old_gaps)

        tokens, gaps = torch.cat([first, second], 1), torch.cat([new_gaps, old_gaps], 1)
        parts = self.attend(tokens).reshape(tokens.shape[0], -1, 12, JUDGE_WIDTH // 4).transpose(1, 2).chunk(3, 1)
        mixed = functional.scaled_dot_product_attention(parts[0], parts[1], parts[2], gaps[:, None, None])
        tokens = tokens + self.mix(torch.cat([tokens, mixed.transpose(1, 2).flatten(2)], 2))
        pools = []
        for side, hidden in ((tokens[:, : new.shape[1]], new_gaps), (tokens[:, new.shape[1] :], old_gaps)):
            pools += [(hidden.softmax(1)[:, None] @ side)[:, 0], (side + hidden[:, :, None]).amax(1)]
        plain = torch.cat([features[:, :-1], 6 * features[:, -1:] - 3, covered, kept], 1)
        return self.verdict(functional.gelu(self.pooled(torch.cat(pools, 1)) + self.plain(plain)))


class Reader(nn.Module):
    """A record's token states and its unit vector."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self.encoder = Encoder(base)
        self.narrow = nn.Linear(self.encoder.width, STATE_WIDTH, bias=False)
        nn.init.orthogonal_(self.narrow.weight, gain=2)

    def forward(self, ids: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        gaps = HIDDEN * (ids == 0).float()
        states = self.encoder(ids, torch.arange(ids.shape[1])[None], segments, gaps[:, None, None])
        return self.narrow(states), functional.normalize((gaps.softmax(1)[:, None] @ states)[:, 0], dim=1)


@dataclass(frozen=True)
class Judged:
    """`pairs` are (newer, older). `nearness` and `allowed` are by newer and older statement."""

    pairs: list[tuple[int, int]]
    logits: Tensor
    nearness: Tensor
    allowed: Tensor


class Linker(Reader):
    def __init__(self, base: str) -> None:
        super().__init__(base)
        self.judge = Judge()

    def read(self, records: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
        """In groups of like length, since padding costs as much as words."""
        order = sorted(range(len(records)), key=lambda at: len(records[at]["ids"]))
        ids, segments = padded([each["ids"] for each in records]), padded([each["segments"] for each in records])
        states, vectors = [], []
        for start in range(0, len(order), 8):
            rows = order[start : start + 8]
            width = len(records[rows[-1]]["ids"])
            own, vector = self(ids[rows, :width], segments[rows, :width])
            states.append(functional.pad(own, (0, 0, 0, ids.shape[1] - width)))
            vectors.append(vector)
        places = torch.tensor(order).argsort()
        return torch.cat(states)[places], torch.cat(vectors)[places], ids

    def link(self, statements: Sequence[Statement], allowed: Tensor) -> Judged:
        """Judges each statement against its nearest allowed ones, and in training against its labelled ones too."""
        records = [each["otherTokens" if self.training and random.random() < 0.1 else "tokens"] for each in statements]
        stored = list(range(len(records)))
        for at, each in enumerate(statements):
            if "storedTokens" in each:
                stored[at] = len(records)
                records.append(each["storedTokens"])
        states, vectors, ids = self.read(records)
        nearness = vectors[: len(statements)] @ vectors[stored].T

        pairs: list[tuple[int, int]] = []
        for new, each in enumerate(statements):
            open_ones = allowed[new].nonzero()[:, 0].tolist()
            row = nearness[new].tolist()
            chosen = set(sorted(open_ones, key=row.__getitem__)[-CANDIDATES:])
            chosen |= {old for old in open_ones if each["features"][old - new][JUST_SAID]}
            if self.training:
                chosen |= {link["to"] for link in each["links"] if link["to"] in open_ones}
            pairs += [(new, old) for old in sorted(chosen)]
        lengths = [len(each["ids"]) for each in records]
        pairs.sort(key=lambda pair: lengths[pair[0]] + lengths[stored[pair[1]]])
        logits = [torch.zeros(0, len(RELATIONS))]
        for start in range(0, len(pairs), 64):
            news, olds = (list(side) for side in zip(*pairs[start : start + 64], strict=True))
            plain = torch.tensor(
                [statements[new]["features"][old - new] for new, old in pairs[start : start + 64]]
            ).float()
            if self.training:
                # Owners and kinds are true here, and only predicted in use.
                flipped = torch.rand(len(plain), 3) < torch.tensor([0.12, 0.03, 0.04])
                plain[:, 1:4] = torch.where(flipped, 1 - plain[:, 1:4], plain[:, 1:4])
            features = torch.cat([plain, nearness[news, olds][:, None]], 1)
            olds = [stored[old] for old in olds]
            first, second = max(lengths[at] for at in news), max(lengths[at] for at in olds)
            sides = states[news, :first], ids[news, :first], states[olds, :second], ids[olds, :second]
            logits.append(self.judge(*sides, features))
        return Judged(pairs, torch.cat(logits), nearness, allowed)


def earlier_of(statements: Sequence[Statement]) -> Tensor:
    """As far back as a statement has features. Two parts of one message are never linked."""
    places = torch.tensor([each["place"] for each in statements])
    firsts = torch.tensor([at - len(each["features"]) for at, each in enumerate(statements)])
    return (places[:, None] > places[None, :]) & (torch.arange(len(statements))[None, :] >= firsts[:, None])


def current_of(statements: Sequence[Statement]) -> Tensor:
    """For each statement, the earlier ones that the labels hold to be current records when it is said."""
    allowed = earlier_of(statements)
    for new, each in enumerate(statements):
        hows = {link["how"] for link in each["links"]}
        if ("repeat" in hows and hows.isdisjoint(ENDINGS)) or not each["keep"]:
            allowed[:, new] = False
        for link in each["links"]:
            if link["how"] in ENDINGS:
                allowed[new + 1 :, link["to"]] = False
    return allowed


def relation_of(statement: Statement, old: int) -> str:
    return next((link["how"] for link in statement["links"] if link["to"] == old), "unrelated")


def shares_of(how: str) -> list[float]:
    """The right chance of each relation."""
    shares = {"resembles": {"unrelated": 1.0}, "doubts": {"unrelated": 0.5, "replaces": 0.5}}.get(how, {how: 1.0})
    return [shares.get(name, 0.0) for name in RELATIONS]


def loss_of(model: Linker, statements: Sequence[Statement]) -> Tensor:
    judged = model.link(statements, current_of(statements))
    hows = [relation_of(statements[new], old) for new, old in judged.pairs]
    right = torch.tensor([shares_of(how) for how in hows])
    loss = functional.cross_entropy(judged.logits, right.reshape(-1, len(RELATIONS)), reduction="sum")
    # The true target must also be the nearest, and must beat its look-alikes.
    odds = judged.logits[:, 1:].logsumexp(1) - judged.logits[:, 0]
    for at, ((new, old), how) in enumerate(zip(judged.pairs, hows, strict=True)):
        if how in RELATIONS[1:]:
            rivals = [each for each, pair in enumerate(judged.pairs) if pair[0] == new]
            nearness = 12 * judged.nearness[new] + HIDDEN * (~judged.allowed[new]).float()
            loss = loss - 0.5 * odds[rivals].log_softmax(0)[rivals.index(at)] - 0.5 * nearness.log_softmax(0)[old]
    # A lone statement has no pair, and the step must still have a gradient.
    return (loss + 0 * judged.nearness.sum()) / STATEMENTS_A_STEP


def stretches_of(chat: list[Statement]) -> Iterator[list[Statement]]:
    """A long conversation is several steps, which overlap so that most links fall within one."""
    for start in range(0, max(1, len(chat) - STRETCH // 2), STRETCH // 2):
        yield [
            {**each, "links": [{**link, "to": link["to"] - start} for link in each["links"] if link["to"] >= start]}
            for each in chat[start : start + STRETCH]
        ]


def train(
    model: Linker, chats: list[list[Statement]], held: list[list[Statement]], epochs: int, rate: float
) -> Iterator[Report]:
    steps = [stretch for chat in chats for stretch in stretches_of(chat)]
    return fine_tune(
        model, lambda _: steps, lambda chat: loss_of(model, chat), lambda: validate(model, held), epochs, rate
    )


def validate(model: Linker, chats: Sequence[Sequence[Statement]]) -> Report:
    """On the labelled statements alone, each against the records that the labels hold to be current."""
    scored: list[tuple[float, bool]] = []
    look_alikes: list[float] = []
    changes = resembling = 0
    for statements in chats:
        allowed = current_of(statements) & torch.tensor([each["keep"] for each in statements])[:, None]
        judged = model.link(statements, allowed)
        for (new, old), chance in zip(judged.pairs, judged.logits.softmax(1)[:, 2:].sum(1).tolist(), strict=True):
            how = relation_of(statements[new], old)
            scored += [(chance, how in ENDINGS)] * (how != "doubts")
            look_alikes += [chance] * (how == "resembles")
        changes += sum(link["how"] in ENDINGS for each in statements for link in each["links"])
        resembling += sum(link["how"] == "resembles" for each in statements for link in each["links"])
    report = ranking_report(scored, changes)
    return {
        **report,
        "amongCandidates": sum(is_right for _, is_right in scored) / max(1, changes),
        "lookAlikes": sum(chance >= float(report["at"]) for chance in look_alikes) / max(1, resembling),
    }
