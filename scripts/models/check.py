#!/usr/bin/env python3
"""Compares `snn run` with ONNX Runtime on the models that export.py wrote. The error is the norm of the difference
over that of ONNX Runtime's output. A model also fails if a convolution leaves the device for host, or if its output
hardly depends on its input."""

import argparse
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import onnxruntime

from common import CORES, SIDES, add_snn_options, make_parser, model_path, photographs, print_devices, relative_error

# The looser modes' bounds are ten times the contract's for one operator, as f32's is.
BOUNDS = {"f32": 1e-4, "tf32": 1e-2, "f16": 2e-2, "bf16": 1e-1}
LEAST_RESPONSE = 0.02


def check(options: argparse.Namespace, model: Path, side: int, threads: int) -> list[tuple[bool, str]]:
    """Gives a verdict and a line of the table for each device and mode."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(str(model), settings, providers=["CPUExecutionProvider"])
    images = photographs(options.batch + 1, side)
    reference = session.run(None, {"images": images[:-1]})[0]
    response = relative_error(session.run(None, {"images": images[-1:]})[0], reference[:1])
    del session

    def trial(folder: str, device: str, mode: str) -> tuple[bool, str]:
        run = subprocess.run([options.snn, "run", model, f"{folder}/images.npy", "--device", device, "--math", mode,
                              "-o", folder], capture_output=True, text=True)
        line = f"{model.stem:20}{side:5}  {device:10}{mode:5}"
        if run.returncode:
            return False, f"{line}  FAILED with status {run.returncode}\n{run.stderr}"
        error = relative_error(numpy.load(f"{folder}/output_0.npy"), reference)
        moved = re.findall(r"^  on host: .* \(([A-Za-z+]+)\): ", run.stderr, re.MULTILINE)
        fault = (f"the error is over {BOUNDS[mode]:g}" if not error <= BOUNDS[mode] else
                 "a convolution ran on host" if any("Conv" in kinds for kinds in moved) else
                 "the output hardly depends on the input" if not response >= LEAST_RESPONSE else "")
        verdict = f"FAILED: {fault}" if fault else "ok"
        return not fault, f"{line}{error:9.1e}{response:10.2f}  {verdict}{''.join(f'; {k} on host' for k in moved)}"

    with tempfile.TemporaryDirectory() as folder:
        numpy.save(f"{folder}/images.npy", images[:-1])
        return [trial(folder, device, mode) for device in options.device for mode in options.math]


def main() -> int:
    parser = make_parser(__doc__)
    add_snn_options(parser)
    parser.add_argument("names", nargs="*", metavar="NAME[:SIDE]", default=list(SIDES),
                        help="a model, and for yolov2 and unet an image size (default: all, at their usual sizes)")
    parser.add_argument("--batch", type=int, default=1, help="images in a run (default: 1)")
    parser.add_argument("--math", type=lambda text: text.split(","), default=["f32"], metavar="MODE,...",
                        help=", ".join(f"{mode} (within {bound:g})" for mode, bound in BOUNDS.items()))
    options = parser.parse_args()
    for mode in set(options.math) - set(BOUNDS):
        parser.error(f"unknown mode '{mode}'")
    cases = []
    for case in options.names:
        name, _, side = case.partition(":")
        if name not in SIDES or side and not side.isdecimal():
            parser.error(f"'{case}' is not one of {', '.join(SIDES)}, with an optional size such as :160")
        cases.append((model_path(parser, options.models, name), int(side or SIDES[name])))

    print_devices(parser, options)
    print(f"{'model':20}{'side':>5}  {'device':10}{'math':5}{'error':>9}{'response':>10}", flush=True)
    verdicts = []
    workers = min(CORES, len(cases))
    with ThreadPoolExecutor(workers) as pool:
        for job in [pool.submit(check, options, *case, CORES // workers) for case in cases]:
            for passed, line in job.result():
                verdicts.append(passed)
                print(line, flush=True)
    print(f"{sum(verdicts)} of {len(verdicts)} match ONNX Runtime {onnxruntime.__version__}")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
