"""What the tests of `snn run` and `snn tune` share. SNN_COMMAND names the program."""

import os
import subprocess
import tempfile
import unittest

import numpy
import onnx
from onnx import helper, numpy_helper
from onnx.helper import make_node as node

SNN = os.environ["SNN_COMMAND"]
RANDOM = numpy.random.default_rng(1)
F32, F16, BF16, F64 = (getattr(onnx.TensorProto, name) for name in ("FLOAT", "FLOAT16", "BFLOAT16", "DOUBLE"))
U8, I32, I64 = onnx.TensorProto.UINT8, onnx.TensorProto.INT32, onnx.TensorProto.INT64


def normal(*shape):
    return RANDOM.standard_normal(shape).astype(numpy.float32)


def save_model(nodes, inputs, outputs, path="model.onnx", **weights):
    """Inputs and outputs map names to a type and a shape."""
    ports = [[helper.make_tensor_value_info(name, *form) for name, form in side.items()] for side in (inputs, outputs)]
    graph = helper.make_graph(nodes, "test", *ports, [numpy_helper.from_array(v, name) for name, v in weights.items()])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), path)


def save_echo(shape, kind=F32):
    """A model whose output is its input."""
    save_model([node("Identity", ["x"], ["y"])], {"x": (kind, shape)}, {"y": (kind, shape)})


def save_classifier(shape=("batch", 3, 8, 8), ending="Identity"):
    """Gives a function that computes its ten logits."""
    taps, shift, dense = normal(6, 3, 3, 3), normal(6), normal(6, 10)
    save_model([node("Conv", ["x", "taps", "shift"], ["a"], name='first "layer"'), node("Relu", ["a"], ["b"]),
                node("GlobalAveragePool", ["b"], ["c"], name="pool"), node("Flatten", ["c"], ["d"]),
                node("MatMul", ["d", "dense"], ["e"], name="dense"), node(ending, ["e"], ["scores"], name="ending")],
               {"x": (F32, shape)}, {"scores": (F32, [shape[0], 10])}, taps=taps, shift=shift, dense=dense)

    def logits(images):
        windows = numpy.lib.stride_tricks.sliding_window_view(images.astype(float), (3, 3), (2, 3))
        return numpy.maximum(numpy.einsum("nchwrs,kcrs->nhwk", windows, taps) + shift, 0).mean((1, 2)) @ dense
    return logits


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)
    return path


def read(path):
    with open(path, "rb") as file:
        return file.read()


class CommandTest(unittest.TestCase):
    """Each test has an empty folder, and runs on host unless it names a device."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(" with a space")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        self.environment = dict(os.environ, SNN_DEVICE="host")

    def snn(self, *arguments, status=0, stdin=b"", launcher=()):
        run = subprocess.run([*launcher, SNN, *map(str, arguments)], input=stdin, capture_output=True,
                             env=self.environment)
        self.stdout, self.stderr = run.stdout.decode(), run.stderr.decode()
        self.assertEqual(run.returncode, status, self.stderr)
        return self.stdout

    def output(self, *arguments, **options):
        """Runs model.onnx, and gives its first output."""
        self.snn("run", "model.onnx", *arguments, "-o", "out", **options)
        return numpy.load("out/output_0.npy")

    def refuses(self, cause, *arguments, status=1, command=("run", "model.onnx")):
        self.assertEqual(self.snn(*command, *arguments, status=status), "")
        self.assertRegex(self.stderr, cause)

    def same(self, result, expected, within=0):
        self.assertEqual(result.shape, numpy.shape(expected))
        numpy.testing.assert_allclose(result, expected, 0, within)
