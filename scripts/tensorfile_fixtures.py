"""Write the tiny checkpoints that models/tensorfile's tests read."""

import argparse
from collections import OrderedDict
from pathlib import Path

import safetensors.torch
import torch

TESTDATA = Path(__file__).resolve().parent.parent / "models" / "tensorfile" / "testdata"


def state_dict() -> OrderedDict[str, torch.Tensor]:
    """Every element type that models use, and several views of one storage."""
    matrix = torch.arange(6, dtype=torch.float32).reshape(2, 3)
    values = torch.tensor([1.5, -2.0, 2.0**-20, float("inf")])
    # A module's state dict carries _metadata, as real checkpoints do.
    state: OrderedDict[str, torch.Tensor] = torch.nn.Module().state_dict()
    state.update(
        matrix=matrix,
        tied=matrix,
        transposed=matrix.T,
        row=matrix[1],
        column=matrix[:, 1],
        permuted=torch.arange(8.0).reshape(2, 2, 2).permute(2, 0, 1),
        parameter=torch.nn.Parameter(values),
        half=values.half(),
        bfloat=values.bfloat16(),
        double=values.double(),
        scalar=torch.tensor(7.0),
        empty=torch.zeros(0, 3),
        positions=torch.arange(2).expand(1, -1),
    )
    return state


def main() -> None:
    state = state_dict()
    torch.save(state, TESTDATA / "zip.bin")
    torch.save(dict(state), TESTDATA / "protocol4.bin", pickle_protocol=4)
    torch.save(state, TESTDATA / "legacy.bin", _use_new_zipfile_serialization=False)
    torch.save({"options": argparse.Namespace}, TESTDATA / "class.bin")
    torch.save({"model": {"matrix": state["matrix"]}}, TESTDATA / "nested.bin")
    unshared = {name: tensor.detach().contiguous().clone() for name, tensor in state.items()}
    safetensors.torch.save_file(unshared, TESTDATA / "model.safetensors", {"format": "pt"})


if __name__ == "__main__":
    main()
