"""One training run: where it reads, checkpoints and publishes, and the loop that all networks share."""

import hashlib
import io
import json
import logging
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.networks import with_cpu_fallback
from bodyaware_studio.shipped import card_path, weights_path
from bodyaware_studio.training.recipes import Inputs, folder_digest
from bodyaware_studio.training.workers import Workers, with_progress

_log = logging.getLogger(__name__)
_CHECKPOINT_SECONDS = 30


@dataclass
class Run:
    """The settings, checkpoint folder and current stage of one `train` command."""

    data: Path
    checkpoints: Path
    seed: int = 0
    effort: float = 1.0  # multiplies every count of steps and samples; the shipped files used 1
    device: torch.device = field(default_factory=lambda: torch.device("cpu"))
    workers: Workers = field(default_factory=Workers)
    width: int = 192  # of the moulded generators' trunk networks
    meshes: Path | None = None  # a folder of the user's own chairs, which the moulded generators also learn
    stage: str = ""
    started: float = field(default_factory=time.monotonic)
    inputs: Inputs = field(default_factory=dict)  # of the stage

    @property
    def settings(self) -> Inputs:
        meshes = folder_digest(self.meshes) if self.meshes else ""
        return {"seed": self.seed, "effort": float(self.effort), "width": self.width, "meshes": meshes}

    def for_stage(self, stage: str, inputs: Inputs) -> "Run":
        """Return a copy for one stage, whose clock goes on from that stage's last checkpoint."""
        path = self.checkpoints / f"{stage}.seconds"
        spent = float(path.read_text(encoding="utf-8")) if path.exists() else 0.0
        return replace(self, stage=stage, inputs=inputs, started=time.monotonic() - spent)

    def _checkpoint(self, path: Path, content: bytes) -> None:
        write_bytes(path, content)
        if self.stage:
            write_bytes(self.checkpoints / f"{self.stage}.seconds", f"{time.monotonic() - self.started:.1f}".encode())

    def scaled(self, count: int, least: int = 2) -> int:
        """Return a count of steps or samples, multiplied by the effort."""
        return max(round(count * self.effort), least)

    def cached_arrays(self, name: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
        """Return arrays that are made once, and afterwards read from the checkpoint folder."""
        path = self.checkpoints / f"{name}.safetensors"
        if not path.exists():
            self._checkpoint(path, _serialised(make()))
        return safetensors.numpy.load_file(path)

    def publish(self, name: str, content: nn.Module | Mapping[str, Array], data: str, scores: dict[str, Any]) -> None:
        """Put a file under `resources/`, with the card that says how it was made."""
        if isinstance(content, nn.Module):
            content = {key: value.cpu().numpy() for key, value in content.state_dict().items()}
        serialised = _serialised(content)
        options = "" if self.effort == 1 else f" --effort {self.effort:g}"
        card = {
            "command": f"bodyaware-studio train {self.stage} --data DATA --seed {self.seed}{options}",
            "seed": self.seed,
            "data": f"{data}; the user's own meshes" if self.inputs.get("meshes") else data,
            "training_seconds": round(time.monotonic() - self.started),
            "device": self.device.type,
            "scores": scores,
            "inputs": self.inputs,
            "sha256": hashlib.sha256(serialised).hexdigest(),
        }
        write_bytes(weights_path(name), serialised)
        write_bytes(card_path(name), (json.dumps(card, indent=2) + "\n").encode())

    def optimise(
        self,
        name: str,
        network: nn.Module,
        loss_at: Callable[[float], Tensor],
        steps: int,
        rate: float,
        decay: float = 0.0,
        rate_shares: Mapping[nn.Module, float] | None = None,
    ) -> None:
        """Train with AdamW on a cosine schedule, resuming from the last checkpoint.

        `loss_at` is given the fraction of training done, and must put its batch on `self.device`. `rate_shares` gives
        submodules a fraction of the learning rate; if two of them hold the same weight, the later one counts.
        """

        def optimise_on(device: torch.device) -> None:
            self.device = device
            self._optimise(name, network.to(device), loss_at, steps, rate, decay, rate_shares or {})

        with_cpu_fallback(optimise_on, self.device)
        network.cpu()

    def _optimise(
        self,
        name: str,
        network: nn.Module,
        loss_at: Callable[[float], Tensor],
        steps: int,
        rate: float,
        decay: float,
        rate_shares: Mapping[nn.Module, float],
    ) -> None:
        learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
        share_of = {weights: share for part, share in rate_shares.items() for weights in part.parameters()}
        groups = [
            {"params": [each for each in learned if share_of.get(each, 1.0) == share], "share": share}
            for share in dict.fromkeys(share_of.get(each, 1.0) for each in learned)
        ]
        optimiser = torch.optim.AdamW(groups, rate, weight_decay=decay, fused=True)
        path, first = self.checkpoints / f"{name}.pt", 0
        if path.exists():
            saved = torch.load(path, map_location=self.device, weights_only=True)
            network.load_state_dict(saved["network"])
            optimiser.load_state_dict(saved["optimiser"])
            first = saved["step"]
        torch.manual_seed(self.seed + first)
        saved_at, losses = time.monotonic(), []
        for step in with_progress(range(first, steps), steps - first, f"Training {name}"):
            done = step / steps
            current_rate = rate * min(done / 0.03 + 0.02, 0.005 + math.cos(done * math.pi / 2) ** 2)  # warm-up, decay
            for group in optimiser.param_groups:
                group["lr"] = current_rate * group.get("share", 1.0)
            loss = loss_at(done)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(learned, 1.0)
            optimiser.step()
            losses.append(loss.item())
            if step == steps - 1 or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                content = io.BytesIO()  # on a full disk, torch's own writer hides the cause
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}
                torch.save(state, content)
                self._checkpoint(path, content.getvalue())
                _log.info("%s: step %d of %d, loss %.4g", name, step + 1, steps, np.mean(losses))
                saved_at, losses = time.monotonic(), []


def _serialised(arrays: Mapping[str, Array]) -> bytes:
    return safetensors.numpy.save({key: np.array(value, order="C") for key, value in arrays.items()})
