"""The one training loop for the torch models: a DataLoader, Adam and a falling rate."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.utils.data import BatchSampler, DataLoader, RandomSampler, TensorDataset

from wordspace.neural.outcome import require_stable
from wordspace.support.checks import require_between, require_int, require_positive
from wordspace.support.forking import survive_forks
from wordspace.support.progress import progress

survive_forks()


@dataclass
class History:
    """The training loss of each batch, and its mean over the examples of each epoch."""

    batches: list[float] = field(default_factory=list, repr=False)
    epochs: list[float] = field(default_factory=list)


def as_dataset(*columns: ArrayLike) -> TensorDataset:
    """Arrays of ids, one row an example, as a torch Dataset."""
    return TensorDataset(*(torch.from_numpy(np.array(c, dtype=np.int64)) for c in columns))


def batches(
    dataset: TensorDataset, batch_size: int, seed: int | None = None
) -> DataLoader[tuple[Tensor, ...]]:
    """A DataLoader that fetches each batch in one indexing step. A seed makes it shuffle."""
    require_int(batch_size=batch_size)
    if not len(dataset):
        raise ValueError("The dataset has no examples. Add text, or lower min_count.")
    generator = torch.Generator().manual_seed(int(seed or 0))
    order = range(len(dataset)) if seed is None else RandomSampler(dataset, generator=generator)
    sampler = BatchSampler(order, int(batch_size), drop_last=False)
    return DataLoader(dataset, sampler=sampler, batch_size=None, generator=generator)


@torch.no_grad()
def mean_loss(model: nn.Module, dataset: TensorDataset, batch_size: int = 1024) -> float:
    """The loss over a whole dataset. A short last batch counts only for what it holds."""
    device = next(model.parameters()).device
    total = sum(
        model(*(column.to(device) for column in batch)).item() * len(batch[0])
        for batch in batches(dataset, batch_size)
    )
    return total / len(dataset)


def train(
    model: nn.Module,
    dataset: TensorDataset,
    epochs: int | Literal["auto"] = "auto",
    batch_size: int = 256,
    learning_rate: float = 0.01,
    weight_decay: float = 0.0,
    seed: int = 0,
) -> History:
    """Minimise `model(*batch)` with Adam, the rate falling in a straight line to zero.

    epochs="auto" is 3, or on a small dataset as many as make 300 updates.
    `weight_decay` λ adds λ/2 ‖θ‖² for every matrix θ. Biases are not penalised.
    """
    require_positive(learning_rate=learning_rate)
    require_between(0, weight_decay=weight_decay)
    loader, device = batches(dataset, batch_size, seed), next(model.parameters()).device
    if epochs == "auto":
        epochs = max(3, math.ceil(300 / len(loader)))
    require_int(epochs=epochs)
    groups = [
        {"params": p, "weight_decay": weight_decay * (p.ndim > 1)} for p in model.parameters()
    ]
    optimizer = torch.optim.Adam(groups, lr=learning_rate, fused=device.type in ("cpu", "cuda"))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, epochs * len(loader))
    history = History()
    with progress("Training", total=epochs * len(dataset), unit=" examples") as bar:
        for _ in range(epochs):
            total = 0.0
            for batch in loader:
                optimizer.zero_grad()
                loss = model(*(column.to(device) for column in batch))
                loss.backward()
                optimizer.step()
                schedule.step()
                history.batches.append(loss.item())
                total += loss.item() * len(batch[0])
                bar.update(len(batch[0]))
            history.epochs.append(total / len(dataset))
            # Measured after the last update, which no training loss has seen yet.
            probe = TensorDataset(*dataset[:: len(dataset) // 1024 + 1])
            require_stable(mean_loss(model, probe), history.batches[0], learning_rate)
    return history


def find_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:  # each backend fails its own way
        reason = str(error).splitlines()[0][:200]
        raise ValueError(f"device={name!r} cannot be used ({reason}). Try device='cpu'.") from None
