"""What the scripts of this folder share."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))

# Each model's usual image size, with the slowest to export first.
SIDES = {"vgg16": 224, "yolov2": 608, "unet": 256, "efficientnet_b0": 224, "resnet50": 224, "mobilenet_v3_large": 224,
         "mobilenet_v2": 224, "resnet18": 224}


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--models", type=Path, default=ROOT / "build/models", metavar="FOLDER",
                        help="where the models lie (default: build/models)")
    return parser


def add_snn_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--snn", type=lambda text: Path(text).absolute(), default=ROOT / "build/release/bin/snn",
                        metavar="PROGRAM", help="the command (default: build/release/bin/snn)")
    parser.add_argument("--device", type=lambda text: text.split(","), default=["auto"], metavar="DEVICE,...",
                        help="selectors, as for snn run (default: auto)")


def print_devices(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    """Says what each selector opens."""
    if not options.snn.is_file():
        parser.error(f"there is no {options.snn}; scripts/demo.sh builds it")
    for selector in options.device:
        environment = os.environ | ({} if selector == "auto" else {"SNN_DEVICE": selector})
        listing = subprocess.run([options.snn, "devices", "--json"], stdout=subprocess.PIPE, env=environment)
        if listing.returncode:
            parser.exit(1)
        for device in json.loads(listing.stdout):
            if device["selected"]:
                print(f"{selector} is {device['name']} ({device['selector']})")


def model_path(parser: argparse.ArgumentParser, folder: Path, name: str) -> Path:
    path = folder / f"{name}.onnx"
    if not path.is_file():
        parser.error(f"there is no {path}; export.py writes it")
    return path


def photographs(count: int, side: int) -> Any:
    """Different parts of the sample photograph, with ImageNet's normalisation, as NCHW."""
    photo = Image.open(ROOT / "samples/chelsea.png").convert("RGB")
    random = numpy.random.default_rng(1)
    parts = []
    for _ in range(count):
        size = random.integers(photo.height // 2, photo.height)
        left, top = random.integers(photo.width - size), random.integers(photo.height - size)
        parts.append(numpy.asarray(photo.crop((left, top, left + size, top + size)).resize((side, side))))
    images = (numpy.stack(parts) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    return numpy.ascontiguousarray(images.transpose(0, 3, 1, 2), numpy.float32)


def relative_error(result: Any, reference: Any) -> float:
    """The numeric contract's measure: the norm of the difference over that of the reference."""
    if result.shape != reference.shape:
        return float("inf")
    exact = reference.astype(numpy.float64)
    return float(numpy.linalg.norm(result - exact) / numpy.linalg.norm(exact))
