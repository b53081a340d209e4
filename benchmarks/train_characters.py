"""Train the network that reads one handwritten character, and write it as ONNX.

    python benchmarks/train_characters.py DATA autograde/scan/characters.onnx

DATA is a folder with mnist-train.npz and bhmsds.npz: see "The model and its data" in
docs/handwriting.md. Only this script needs torch and onnx.
"""

import argparse
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn
from training_cells import Writer, load

from autograde.scan.characters import CLASSES, REJECT, SIDE, prepared

SEED = 1
BATCH = 96


def cells(writer: Writer, count: int) -> tuple[Any, Any]:
    """Return some cells as the network takes them, and their classes."""
    pictures, labels = np.empty((count, 1, SIDE, SIDE), np.float32), np.empty(count, np.int64)
    for index in range(count):
        ink, labels[index] = writer.cell()
        pictures[index, 0] = prepared(ink)
    return torch.from_numpy(pictures), torch.from_numpy(labels)


def untrained() -> Any:
    """Return the network, with random weights."""

    def layer(given: int, made: int, side: int, stride: int) -> list[Any]:
        convolution = nn.Conv2d(given, made, side, stride, side // 2, bias=False)
        return [convolution, nn.BatchNorm2d(made), nn.ReLU()]

    return nn.Sequential(
        *layer(1, 24, 5, 2),
        *layer(24, 48, 3, 2),
        *layer(48, 48, 3, 1),
        *layer(48, 64, 3, 2),
        nn.Flatten(),
        nn.Linear(64 * 4 * 4, 128),
        nn.ReLU(),
        nn.Linear(128, len(CLASSES)),
    )


def trained(pictures: Any, labels: Any, epochs: int) -> Any:
    """Return a network that gives the chance of each class."""
    network = untrained().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    steps = epochs * -(-len(labels) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for epoch in range(epochs):
        for batch in torch.randperm(len(labels)).split(BATCH):
            loss = nn.functional.cross_entropy(network(pictures[batch]), labels[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1} of {epochs}", flush=True)
    return nn.Sequential(network, nn.Softmax(1)).eval()


def report(network: Any, pictures: Any, labels: Any) -> None:
    """Print what each threshold lets through."""
    with torch.no_grad():
        chance, read = torch.cat([network(batch) for batch in pictures.split(BATCH)]).max(1)
    is_spoilt = labels == REJECT
    print("threshold  read right  misread  spoilt but read")
    for threshold in (0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99):
        is_read = (chance >= threshold) & (read != REJECT)
        right = (is_read & (read == labels))[~is_spoilt].float().mean()
        wrong = (is_read & (read != labels))[~is_spoilt].float().mean()
        missed = is_read[is_spoilt].float().mean()
        print(f"{threshold:9}  {right:10.2%}  {wrong:7.2%}  {missed:15.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the network that reads handwriting.")
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--cells", type=int, default=124_000)
    parser.add_argument("--epochs", type=int, default=4)
    given = parser.parse_args()
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    network = trained(*cells(Writer(load(given.data), SEED), given.cells), given.epochs)
    torch.onnx.export(
        network.to(memory_format=torch.contiguous_format),
        (torch.zeros(1, 1, SIDE, SIDE),),
        given.model,
        input_names=["cells"],
        dynamic_axes={"cells": {0: "count"}},
        dynamo=False,
    )
    report(network, *cells(Writer(load(given.data, held_out=True), SEED + 1), 8000))


if __name__ == "__main__":
    main()
