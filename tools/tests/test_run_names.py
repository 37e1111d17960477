"""snn run: inputs and outputs by name, and .npz files."""

import os
import zipfile
from unittest import mock, skipIf

import numpy
from onnx import TensorProto
from PIL import Image

from command import BF16, F16, F32, I64, CommandTest, node, normal, read, save_echo, save_model, write

LISTED = r"the model takes:\n  a: f32 \[2\]\n  b: f32 \[2\]\n$"


class TwoInputs(CommandTest):
    """The model gives a - b."""

    def setUp(self):
        super().setUp()
        self.a, self.b = normal(2), normal(2)
        numpy.save("a.npy", self.a)
        numpy.save("b.npy", self.b)
        self.save_difference("a", "b")

    def save_difference(self, first, second):
        save_model([node("Sub", [first, second], ["d"])], {first: (F32, [2]), second: (F32, [2])}, {"d": (F32, [2])})

    def subtracts(self, *arguments, **options):
        self.same(self.output(*arguments, **options), self.a - self.b)


class NamedInputs(TwoInputs):
    def test_in_any_order_and_beside_unnamed_files(self):
        self.subtracts("b=b.npy", "a=a.npy")
        self.subtracts("b=b.npy", "a.npy")
        self.subtracts("b=-", "a=a.npy", stdin=read("b.npy"))

    def test_a_file_that_exists_is_never_taken_for_a_name(self):
        write("b=b.npy", read("a.npy"))
        write("lr=0.1.npy", read("b.npy"))
        self.subtracts("b=b.npy", "lr=0.1.npy")
        self.subtracts("b=lr=0.1.npy", "a=b=b.npy")

    def test_odd_names(self):
        for first, second in ("k", "k=1"), ("/in/zwölf:0", "x.npy"):
            self.save_difference(first, second)
            self.subtracts(f"{second}=b.npy", f"{first}=a.npy")
            numpy.savez("x.npz", **{second: self.b, first: self.a})
            self.subtracts("x.npz")

    def test_mistakes_list_the_inputs(self):
        self.refuses(f"input 'a' is missing; {LISTED}", "b=b.npy")
        self.refuses(f"c=b.npy: there is no such file, and no input is named 'c'; {LISTED}", "a.npy", "c=b.npy")
        self.refuses(f"input 'a' is given twice, as a.npy and as b.npy; {LISTED}", "a=a.npy", "a=b.npy")
        self.refuses(f"input 'a' is given twice, as a.npy and as b.npy; {LISTED}", "a=a.npy", "b.npy")
        self.refuses("takes 2 inputs, not 3:\n  a: ", "a.npy", "b.npy", "b.npy")
        self.refuses("absent.npy: No such file", "a.npy", "b=absent.npy")
        self.refuses("b=: a file must follow", "a.npy", "b=")

    def test_tune_takes_names_too(self):
        self.environment["SNN_TUNING_DIR"] = "tuning"
        self.refuses(f"input 'a' is missing; {LISTED}", "b=b.npy", command=("tune", "model.onnx"))


class Archives(TwoInputs):
    def test_as_numpy_writes_them(self):
        for save in numpy.savez, numpy.savez_compressed:
            save("x.npz", b=self.b, a=self.a.astype(">f8"))
            self.subtracts("x.npz")
            self.subtracts("-", stdin=read("x.npz"))
            self.subtracts("/dev/stdin", stdin=read("x.npz"))
            save("x.npz", self.a, self.b)
            self.subtracts("x.npz")

    def test_zip64(self):
        for save in numpy.savez, numpy.savez_compressed:
            with mock.patch.multiple(zipfile, ZIP64_LIMIT=10, ZIP_FILECOUNT_LIMIT=1):
                save("x.npz", b=self.b, a=self.a)
            self.assertIn(b"PK\6\6", read("x.npz"))
            self.subtracts("x.npz")

    def test_beside_other_files(self):
        numpy.savez("b.npz", b=self.b)
        numpy.savez("a.npz", a=self.a)
        for first in "a.npy", "a=a.npy", "a.npz":
            self.subtracts("b.npz", first)
        save_model([node("Add", ["x", "b"], ["y"])], {"b": (F32, [2]), "x": (F32, [1, 1, 2, 2])},
                   {"y": (F32, [1, 1, 2, 2])})
        Image.new("L", (2, 2), 255).save("x.png")
        self.same(self.output("x=x.png", "b.npz", "--mean", 0, "--std", 1), [[[self.b + 1] * 2]], 1e-6)

    def test_mistakes_list_the_inputs(self):
        numpy.savez("x.npz", a=self.a)
        self.refuses(f"input 'b' is missing; {LISTED}", "x.npz")
        self.refuses(rf"input 'a' is given twice, as x.npz\[a\] and as a.npy; {LISTED}", "x.npz", "a.npy")
        self.refuses("give it without 'a='", "a=x.npz", "b=b.npy")
        numpy.savez("x.npz")
        self.refuses(f"input 'a' is missing; {LISTED}", "x.npz")
        for name in "labels", "arr_2":
            numpy.savez("x.npz", a=self.a, b=self.b, **{name: self.b})
            self.refuses(f"x.npz: it holds '{name}', but no input has that name; {LISTED}", "x.npz")
        numpy.savez("x.npz", a=self.a, b=normal(3))
        self.refuses(r"x.npz\[b\]: it holds f32 \[3\], but input 'b' must be f32 \[2\]", "x.npz")

    def test_damage(self):
        numpy.savez("x.npz", a=self.a, b=self.b)
        whole = read("x.npz")
        self.refuses("x.npz: truncated or damaged", write("x.npz", whole[:-30]))
        self.refuses("x.npz: b.npy is damaged: CRC", write("x.npz", whole.replace(self.b.tobytes(), bytes(8))))
        with zipfile.ZipFile("x.pt", "w") as archive:
            archive.writestr("x/data.pkl", b"\x80\2")
        self.refuses("x.pt: this ZIP archive holds 'x/data.pkl', so it is not an .npz", "x.pt")


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        save_model([node("Neg", ["x"], ["/inner/zwölf"]), node("Relu", ["/inner/zwölf"], ["y"]),
                    node("Shape", ["x"], ["sizes"])], {"x": (F32, [2])},
                   {"y": (F32, [2]), "sizes": (I64, [1])})
        numpy.save("x.npy", [-1.5, 2])

    def saved(self, *arguments, path="out.npz"):
        self.snn("run", "model.onnx", *arguments, "-o", path)
        with numpy.load(path) as archive:
            return [(name, values.dtype.name, values.tolist()) for name, values in archive.items()]

    def test_one_archive(self):
        expected = [("y", "float32", [1.5, 0]), ("sizes", "int64", [2])]
        self.assertEqual(self.saved("x.npy", path="new/out.npz"), expected)
        self.assertEqual(self.saved("x.npy", "--repeat", 2, "--profile", path="new/out.npz"), expected)
        self.assertEqual(os.listdir("new"), ["out.npz"])
        self.refuses("x.npy/out.npz: cannot write outputs there", "x.npy", "-o", "x.npy/out.npz")

    def test_bf16_empty_and_bool_arrays(self):
        save_echo(["n"], BF16)
        self.assertEqual(self.saved("x.npy"), [("y", "float32", [-1.5, 2])])
        numpy.save("x.npy", numpy.zeros(0))
        self.assertEqual(self.saved("x.npy"), [("y", "float32", [])])
        save_echo([2], TensorProto.BOOL)
        numpy.save("x.npy", [True, False])
        self.assertEqual(self.saved("x.npy"), [("y", "bool", [True, False])])

    def test_a_folder_may_end_in_npz(self):
        for folder in "out.npz/", "out.npz":
            self.snn("run", "model.onnx", "x.npy", "-o", folder)
            self.assertEqual(sorted(os.listdir("out.npz")), ["output_0.npy", "output_1.npy"])

    def test_a_failed_write_keeps_the_old_archive(self):
        self.saved("x.npy")
        before = read("out.npz")
        no_room = "sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh"
        self.snn("run", "model.onnx", "x.npy", "-o", "out.npz", status=1, launcher=no_room)
        self.assertRegex(self.stderr, "out.npz: cannot write: .*File too large")
        self.assertEqual((read("out.npz"), sorted(os.listdir())), (before, ["model.onnx", "out.npz", "x.npy"]))

    def test_a_link_stays_a_link(self):
        write("target.npz", b"old")
        os.symlink("target.npz", "out.npz")
        self.assertEqual(len(self.saved("x.npy")), 2)
        self.assertEqual(os.readlink("out.npz"), "target.npz")

    @skipIf(os.geteuid() == 0, "root may write any file")
    def test_a_read_only_archive_is_kept(self):
        write("out.npz", b"old")
        os.chmod("out.npz", 0o444)
        self.snn("run", "model.onnx", "x.npy", "-o", "out.npz", status=1)
        self.assertRegex(self.stderr, "out.npz: cannot write: Permission denied")
        self.assertEqual(read("out.npz"), b"old")

    def test_inner_values(self):
        names = "--output-name", "/inner/zwölf", "--output-name=y"
        self.assertEqual(self.saved("x.npy", *names),
                         [("/inner/zwölf", "float32", [1.5, -2]), ("y", "float32", [1.5, 0])])
        self.assertEqual(self.stdout, "/inner/zwölf: f32 [2], from -2 to 1.5\ny: f32 [2], from 0 to 1.5\n")
        self.same(self.output("x.npy", *names), [1.5, -2])
        self.refuses('"absent"', "x.npy", "--output-name", "absent")

    def test_ranges_of_16_bit_floats(self):
        for kind, values, shown in ((F16, [2.0**-24, 65504, numpy.nan], "5.96046e-08 to 65504, 1 NaN"),
                                    (F16, [-numpy.inf, -0.25], "-inf to -0.25"),
                                    (BF16, [-3, 2.0**100], "-3 to 1.26765e+30")):
            save_echo(["n"], kind)
            numpy.save("x.npy", values)
            self.assertIn(f"], from {shown}\n", self.snn("run", "model.onnx", "x.npy"))

    def test_many_inputs_and_outputs(self):
        names = [f"x{i}" for i in range(1000)]
        save_model([node("Neg", [name], ["-" + name]) for name in names], {name: (I64, []) for name in names},
                   {"-" + name: (I64, []) for name in names})
        numpy.savez("x.npz", **{name: int(name[1:]) for name in reversed(names)})
        self.assertEqual(self.saved("x.npz"), [(f"-x{i}", "int64", -i) for i in range(1000)])

    def test_an_input_of_several_uploads(self):
        save_echo(["n"])
        values = normal(2**21 + 5)
        numpy.savez("x.npz", x=values)
        self.same(self.output("x.npz"), values)
