#!/usr/bin/env python3
"""Exports networks to ONNX, as FOLDER/NAME.onnx, and ImageNet's labels as FOLDER/imagenet.txt. The ResNets are timm's
resnet18.a1_in1k and resnet50.a1_in1k, from the Hugging Face Hub; the others have random weights. The batch size is
left open, and so is the image size of ResNet-18, YOLOv2 and the U-Net."""

import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import timm.data
import torch

from architectures import build
from common import CORES, SIDES, make_parser, photographs


def export(name: str, folder: Path, pretrained: bool, threads: int) -> Path:
    torch.set_num_threads(threads)
    warnings.simplefilter("ignore", DeprecationWarning)
    any_size = name in ("yolov2", "unet", "resnet18")
    images = torch.from_numpy(photographs(4, 128 if any_size else SIDES[name]))
    network = build(name, pretrained, images)
    axes = {"images": {0: "batch", 2: "height", 3: "width"} if any_size else {0: "batch"},
            "output": {0: "batch", 2: "rows", 3: "columns"} if name in ("yolov2", "unet") else {0: "batch"}}
    draft = folder / f"{name}.tmp"
    # Batch norms stay in the file, so that snn is the one to fold them.
    torch.onnx.export(network, (images[:1],), str(draft), input_names=["images"], output_names=["output"],
                      dynamic_axes=axes, opset_version=17, do_constant_folding=False, dynamo=False)
    return draft.replace(draft.with_suffix(".onnx"))


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(SIDES)} (default: all)")
    parser.add_argument("--random", action="store_true", help="give the ResNets random weights, and download nothing")
    options = parser.parse_args()
    for name in set(options.names) - set(SIDES):
        parser.error(f"unknown model '{name}'; there are {', '.join(SIDES)}")
    names = [name for name in SIDES if name in options.names or not options.names]

    options.models.mkdir(parents=True, exist_ok=True)
    classes = timm.data.ImageNetInfo()
    labels = "".join(classes.index_to_description(index) + "\n" for index in range(classes.num_classes()))
    (options.models / "imagenet.txt").write_text(labels, encoding="utf-8")
    workers = min(CORES, len(names))
    # Forking saves importing PyTorch again, and is safe since it has started no threads yet.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for job in [pool.submit(export, name, options.models, not options.random, CORES // workers) for name in names]:
            print(job.result(), flush=True)


if __name__ == "__main__":
    main()
