#!/usr/bin/env python3
"""Times snn_net_compile on `host` for graphs of some nodes and of ten times as many. Ten times the time is linear."""

import argparse
import ctypes
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from onnx import TensorProto, helper

from common import ROOT

Graph = tuple[list[Any], list[str]]  # the nodes, and the names of the outputs


def branches(count: int) -> list[Any]:
    return [helper.make_node("LeakyRelu", ["v0"], [f"b{i}"], alpha=i / count) for i in range(count)]


def wide_concat(count: int) -> Graph:
    return branches(count) + [helper.make_node("Concat", [f"b{i}" for i in range(count)], ["y"], axis=1)], ["y"]


def many_outputs(count: int) -> Graph:
    return branches(count), [f"b{i}" for i in range(count)]


def long_sum(count: int) -> Graph:
    """All the terms are alive at once."""
    return branches(count // 2) + [helper.make_node("Sum", [f"b{i}" for i in range(count // 2)], ["y"])], ["y"]


def chain(count: int) -> Graph:
    """No step can work in place."""
    return [helper.make_node("LRN", [f"v{i}"], [f"v{i + 1}"], size=3) for i in range(count)], [f"v{count}"]


def chained_concats(count: int) -> Graph:
    """As in DenseNet. The sizes of their outputs add up to the square of the count."""
    joins = [helper.make_node("Concat", [f"v{i}", f"b{i}"], [f"v{i + 1}"], axis=1) for i in range(count // 10)]
    return branches(count // 10) + joins, [f"v{count // 10}"]


def compile_seconds(library: ctypes.CDLL, graph: Graph) -> float:
    """The least of three compilations."""
    def call(name: str, *arguments: object) -> None:
        if getattr(library, name)(*arguments):
            sys.exit(library.snn_last_error().decode())

    nodes, outputs = graph
    ports = [helper.make_tensor_value_info("v0", TensorProto.FLOAT, [1, 16, 2, 2])]
    results = [helper.make_empty_tensor_value_info(name) for name in outputs]
    data = helper.make_model(helper.make_graph(nodes, "graph", ports, results),
                             opset_imports=[helper.make_opsetid("", 17)]).SerializeToString()
    device, model, net = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    call("snn_device_open", b"host", None, ctypes.byref(device))
    call("snn_model_parse", data, ctypes.c_uint64(len(data)), None, ctypes.byref(model))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        call("snn_net_compile", model, device, None, ctypes.byref(net))
        times.append(time.perf_counter() - start)
        library.snn_net_release(net)
    library.snn_model_release(model)
    library.snn_device_release(device)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=ROOT / "build/release/lib/libsnn_net.so", metavar="FILE",
                        help="(default: build/release/lib/libsnn_net.so)")
    parser.add_argument("--nodes", type=int, default=1000, metavar="N", help="the smaller count (default: 1000)")
    options = parser.parse_args()
    if options.nodes < 10:
        parser.error("--nodes takes a number from 10")
    if not options.library.is_file():
        parser.error(f"there is no {options.library}; scripts/demo.sh builds it")
    library = ctypes.CDLL(str(options.library.absolute()))
    library.snn_last_error.restype = ctypes.c_char_p
    makers: list[Callable[[int], Graph]] = [wide_concat, many_outputs, long_sum, chain, chained_concats]
    print(f"{'graph':16}{'small ms':>10}{'large ms':>10}{'ratio':>7}")
    for make in makers:
        small, large = (compile_seconds(library, make(count)) for count in (options.nodes, 10 * options.nodes))
        print(f"{make.__name__:16}{1e3 * small:10.1f}{1e3 * large:10.1f}{large / small:7.1f}", flush=True)


if __name__ == "__main__":
    main()
