"""snn tune for a model."""

import os
import signal
import subprocess

import numpy

from command import F32, I64, SNN, CommandTest, node, normal, save_classifier, save_model

TUNE = "tune", "model.onnx"


def save_chain(length):
    """No two of its convolutions have one shape."""
    save_model([node("Conv", [f"v{i}", "taps"], [f"v{i + 1}"], name=f"layer{i}") for i in range(length)],
               {"v0": (F32, [1, 8, 3, 3010])}, {f"v{length}": (F32, [None] * 4)}, taps=normal(8, 8, 1, 2))


class Tuning(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment["SNN_TUNING_DIR"] = os.path.abspath("results")

    def test_results_serve_a_run(self):
        images = normal(2, 3, 8, 8)
        logits = save_classifier()(images)
        self.assertRegex(self.snn(*TUNE, "--batch", "1,2", "--math", "f32,f16"), r"\n4 of 4 tuned .* [1-9]\d* cand")
        self.assertRegex(self.stdout, r'\nmodel.onnx \[2, 3, 8, 8\] f16 +[\d.]+ +[\d.]+  the sum of')
        self.assertRegex(self.stdout, r'\n  first "layer" +[\d.]+ +[\d.]+  [a-z]')
        self.assertRegex(self.stderr, r'\n\[4/4\] model.onnx .*, step \d+/\d+ first "layer": \d+ measured')
        self.assertRegex(self.snn(*TUNE, "--verbose"), r"MB of workspace\n(.*\n)+1 of 1 tuned .* 0 candidates")
        self.assertRegex(self.snn(*TUNE, "--again", "--time", 600), r"\n1 of 1 tuned .* [1-9]\d* cand")
        self.assertNotIn("old result", self.stderr)

        numpy.save("x.npy", images)
        self.assertIn(" 0 candidates", self.snn(*TUNE, "x.npy"))
        self.environment["SNN_LOG"] = "debug"
        self.same(self.output("x.npy"), logits, 1e-4)
        self.assertRegex(self.stderr, r"conv2d.*\(tuned\)")

    def test_open_shapes(self):
        save_classifier(["batch", 3, "height", "width"])
        self.refuses(r"is f32 \[batch, 3, height, width\]; give --size", command=TUNE)
        self.assertIn("[1, 3, 5, 9] f32", self.snn(*TUNE, "--size", "9x5"))
        save_model([node("Reshape", ["x", "shape"], ["y"])], {"x": (F32, [6]), "shape": (I64, [2])}, {"y": (F32, None)})
        self.refuses("input 'shape' decides a shape", command=TUNE)
        numpy.save("x.npy", normal(6))
        numpy.save("shape.npy", [2, 3])
        self.assertIn("1 of 1 tuned", self.snn(*TUNE, "x.npy", "shape.npy"))

    def test_wrong_usage(self):
        save_classifier([1, 3, 8, 8])
        self.refuses("batch size is fixed", "--batch", 2, command=TUNE)
        for option in ["--pass", "all"], ["--network", "a"], ["--math", "f64"]:
            self.refuses("for lists of layers", *option, command=TUNE, status=2)
        self.refuses("one model is tuned at a time", "other.onnx", command=TUNE, status=2)
        self.refuses("--size is for a model", "--size", 8, command=["tune", "layers.csv"], status=2)

    def test_the_time_runs_out(self):
        save_chain(1000)
        self.assertRegex(self.snn(*TUNE, "--time", 1), r"\(unfinished\)\n(.*\n)+0 of 1 tuned .* [1-9]\d* cand")
        self.assertIn("carries on from here", self.stderr)
        self.snn(*TUNE, "--time", 1, "--again")
        self.assertIn("keeps its old result", self.stderr)

    def test_an_interruption_loses_nothing(self):
        for number in signal.SIGTERM, signal.SIGKILL:
            self.environment["SNN_TUNING_DIR"] = os.path.abspath(number.name)
            save_chain(1000)
            with subprocess.Popen([SNN, *TUNE], env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                  text=True) as run:
                self.assertTrue(any(" layer2:" in line for line in run.stderr))
                run.send_signal(number)
                self.assertEqual("interrupted" in run.communicate()[0], number == signal.SIGTERM)
            self.assertEqual(run.returncode, -number)
            save_chain(3)
            self.assertRegex(self.snn(*TUNE), r"\n1 of 1 tuned")
            self.assertNotRegex(self.stderr, "layer[0-2]:")
