"""The model that ranker.ts runs, and how it is fitted."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from .rankings import Rankings

#: The price of a weight, and of what a trait of the question adds to it.
DECAY = 0.008
TRAIT_DECAY = 0.09
#: These mark another kind of question altogether, and so may move the weights so many times further.
FREER = {"broad": 3.0, "aboutAsker": 2.0, "aboutListener": 2.0, "twoSpeakers": 2.0}


class Model:
    """Each feature's weight is its own, plus a part for each trait of the question."""

    def __init__(self, sets: list[Rankings]) -> None:
        names = sets[0].names
        self.features = [name for name, signal in names.items() if signal]
        self.traits = [name for name, signal in names.items() if not signal]
        self.rises = torch.tensor([names[name].startswith("+") for name in self.features])
        count = len(self.features)
        # A rare feature is scaled by the values that it has, or it would be free to take any weight.
        rows = torch.cat([each.inputs[each.present][:, :count] for each in sets])
        self.scale = 2 / (rows.square().sum(0) / (rows != 0).sum(0).clamp(min=1)).sqrt().clamp(min=0.2)
        self.usual = torch.cat([each.inputs[:, 0, count:] for each in sets]).mean(0)
        self.freedom = torch.tensor([FREER.get(trait, 1.0) for trait in self.traits])
        self.own = torch.full((count,), 0.05, requires_grad=True)
        self.parts = torch.zeros(len(self.traits), count, requires_grad=True)

    def __call__(self, inputs: Tensor) -> Tensor:
        count = len(self.features)
        weights = self.own + ((inputs[:, 0, count:] - self.usual) * self.freedom) @ self.parts
        weights = torch.where(self.rises, softplus(weights, beta=40), weights) * self.scale
        return torch.bmm(inputs, torch.nn.functional.pad(weights, (0, len(self.traits)))[:, :, None])[..., 0]

    def exported(self) -> dict[str, object]:
        parts = self.parts * self.freedom[:, None]
        rows = (torch.cat([(self.own - self.usual @ parts)[None], parts]) * self.scale).T.tolist()
        weights = {name: [round(each, 3) for each in row] for name, row in zip(self.features, rows, strict=True)}
        return {"traits": self.traits, "weights": weights}


def fit(sets: list[Rankings], decay: float = DECAY, trait_decay: float = TRAIT_DECAY) -> Model:
    """Raises each piece of evidence above the candidates that are none, by a softmax over those and itself."""
    model = Model(sets)
    inputs, present, hits = (torch.cat([getattr(s, part) for s in sets]) for part in ("inputs", "present", "hits"))
    # Every other question does without records, since a Writer may be off, behind, or worse than on its own chats.
    inputs[::2, :, [signal.endswith("records") for signal in sets[0].names.values()]] = 0
    # A set counts as the root of its number of questions, so that no kind of chat decides alone.
    worth = torch.cat([len(s.gold) ** -0.5 / (s.hits.sum(1) if s.is_precision else s.gold) for s in sets])
    questions, places = hits.nonzero().T
    worth = worth[questions] / worth[questions].sum()
    optimiser = torch.optim.LBFGS([model.own, model.parts], max_iter=50, line_search_fn="strong_wolfe")

    def loss_now() -> Tensor:
        optimiser.zero_grad()
        scores = model(inputs)
        others = scores.masked_fill(hits | ~present, -1e4).logsumexp(1)
        loss = (softplus(others[questions] - scores[questions, places]) * worth).sum()
        loss = loss + decay * model.own.square().sum() + trait_decay * model.parts.square().sum()
        loss.backward()
        return loss

    optimiser.step(loss_now)
    return model
