"""Recording and swapping under emulation."""

import copy
import itertools
import pickle
import unittest
import warnings
from unittest import mock

import torch
from tables import TABLE, integers, load_with_ratios
from torch import nn

import kernelfarm
import kernelfarm.torch as farm

library = kernelfarm.load(TABLE)


def layers(*widths, dtype=torch.bfloat16, bias=True):
    model = nn.Sequential(*(nn.Linear(k, n, bias, dtype=dtype) for k, n in itertools.pairwise(widths)))
    for parameter in model.parameters():
        parameter.data = integers(*parameter.shape, dtype=dtype).sign()
    return model


class Swapping(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.enterContext(torch.no_grad())
        self.original = layers(32, 48)
        self.swapped = farm.swap_linear_layers(copy.deepcopy(self.original), library)

    def launches(self, model, x, original=None, table=library):
        """Checks a model's output, and counts the products that were ours."""
        calls, launch = [], table._run_linear
        table._run_linear = lambda *arguments: calls.append(launch(*arguments))
        try:
            torch.testing.assert_close(model(x), (original or self.original)(x), rtol=0, atol=0)
        finally:
            del table._run_linear
        return len(calls)

    def test_inputs_of_any_layout(self):
        inputs = {
            "vector": integers(32),
            "batches": integers(2, 1, 3, 32),
            "wide rows": integers(2, 3, 40)[..., :32],
            "unaligned": integers(5 * 32 + 1)[1:].view(5, 32),
            "transposed": integers(32, 5).t(),
            "permuted": integers(2, 3, 32).transpose(0, 1),
            "last tokens": integers(2, 3, 32)[:, -1:],
            "expanded": integers(1, 32).expand(4, 32),
            "empty": integers(2, 0, 32),
        }
        for name, x in inputs.items():
            with self.subTest(name):
                self.assertEqual(self.launches(self.swapped, x), 1)

    def test_errors_are_pytorchs(self):
        self.assertRaisesRegex(RuntimeError, "cannot be multiplied", self.swapped, integers(3, 31))
        self.assertRaisesRegex(RuntimeError, "dtype", self.swapped, integers(3, 32).half())

    def test_pytorch_keeps_what_the_vendor_won(self):
        table = load_with_ratios(lambda sizes: 0.9 if sizes["m"] == 8 else 1.1)
        for m, n, k, bias, launches in (64, 64, 128, False, 1), (64, 64, 128, True, 0), (8, 48, 32, False, 0):
            original = layers(k, n, bias=bias)
            swapped = farm.swap_linear_layers(copy.deepcopy(original), table)
            self.assertEqual(self.launches(swapped, integers(m, k), original, table), launches)

    def test_pytorch_keeps_what_no_kernel_takes(self):
        for dtype in (torch.float16, torch.float32):
            x = integers(5, 32, dtype=dtype)
            self.assertEqual(self.launches(self.swapped.to(dtype), x, self.original.to(dtype)), 0)
        self.assertEqual(self.swapped.to("meta")(torch.empty(5, 32, device="meta")).shape, (5, 48))

    def test_the_model_stays_whole(self):
        class Own(nn.Linear):
            pass

        model = nn.ModuleList([nn.Embedding(48, 32), nn.Linear(32, 48), Own(2, 2)]).bfloat16()
        model[1].weight = model[0].weight
        seen = []
        model[1].register_forward_hook(lambda *_: seen.append(True))
        keys = list(model.state_dict())
        self.assertIs(farm.swap_linear_layers(model, library), model)
        self.assertEqual([type(layer) for layer in model], [nn.Embedding, farm.TunedLinear, Own])
        self.assertEqual(list(model.state_dict()), keys)
        self.assertIs(model[1].weight, model[0].weight)
        model[1](integers(32))
        self.assertEqual(seen, [True])

    def test_new_weights_and_copies(self):
        self.original = layers(32, 48)
        self.swapped.load_state_dict(self.original.state_dict(), assign=True)
        for model in (self.swapped, copy.deepcopy(self.swapped), pickle.loads(pickle.dumps(self.swapped))):
            self.assertEqual(self.launches(model, integers(5, 32), table=model[0].library), 1)

    def test_a_table_that_suits_no_layer(self):
        self.assertWarnsRegex(
            UserWarning, "no nn.Linear", farm.swap_linear_layers, layers(2, 2).double(), library
        )

    def test_autograd_and_transforms(self):
        x = integers(5, 32)
        with torch.enable_grad():
            for model in (self.original, self.swapped):
                model(x).sum().backward()
        self.assertTrue(torch.equal(self.swapped[0].weight.grad, self.original[0].weight.grad))
        self.assertTrue(torch.equal(torch.vmap(self.swapped)(x), self.original(x)))
        with warnings.catch_warnings(action="ignore"):
            traced = torch.jit.trace(self.swapped, integers(5, 32), check_trace=False)
        self.assertTrue(torch.equal(traced(x), self.original(x)))

    def test_autocast(self):
        with torch.autocast("cpu", torch.bfloat16):
            x = integers(5, 32, dtype=torch.float32)
            self.assertEqual(self.launches(self.swapped.float(), x, self.original.float()), 1)

    def test_compile(self):
        model = torch.compile(self.swapped, fullgraph=True, backend="aot_eager")
        for x in (integers(2, 5, 32), integers(3, 7, 32).transpose(0, 1)):
            self.assertEqual(self.launches(model, x), 1)


class Recording(unittest.TestCase):
    def shapes(self, recording):
        return {(*product[:3], product.layout): count for product, count in recording.products.items()}

    def test_layers_in_every_mode(self):
        expected = {(6, 48, 32, "rcr"): 1, (6, 32, 48, "rcr"): 1}
        plain = layers(32, 48, 32).requires_grad_(False)
        for model in (plain, farm.swap_linear_layers(copy.deepcopy(plain), library)):
            for x in (integers(2, 3, 32), integers(3, 2, 32).transpose(0, 1)):
                self.assertEqual(self.shapes(farm.record(model, x)), expected)
                with torch.inference_mode():
                    self.assertEqual(self.shapes(recording := farm.record(model, x)), expected)
        recording.save("recorded.json")

    def test_other_products(self):
        with farm.Recording() as recording:
            integers(3, 4) @ integers(4, 5)
            integers(4, 3).t() @ integers(4, 5)
            integers(0, 4) @ integers(4, 5)
            for _ in range(2):
                farm.mm(library, integers(1, 4), integers(5, 4).t())
        self.assertEqual(
            self.shapes(recording), {(3, 5, 4, "rrr"): 1, (3, 5, 4, "crr"): 1, (1, 5, 4, "rcr"): 2}
        )

    def test_types(self):
        model, x = layers(4, 4, dtype=torch.float32), torch.ones(2, 4)
        self.assertRaisesRegex(
            ValueError, "only in torch.float32", farm.tune, farm.record(model, x), "unused"
        )
        with torch.autocast("cpu", torch.bfloat16):
            self.assertEqual([product.dtype for product in farm.record(model, x).products], [torch.bfloat16])
            with torch.inference_mode():
                self.assertEqual(
                    [product.dtype for product in farm.record(model, x).products], [torch.bfloat16]
                )

    def test_a_failed_tuning_says_why(self):
        with self.assertRaisesRegex(RuntimeError, r"(?s)tuning\.log.*gfx1"):
            farm.tune(farm.record(layers(4, 4), integers(4)), "failed", KERNELFARM_ARCH="gfx1")

    def test_a_tuning_is_not_disturbed_by_its_own_context_on_the_gpu_of_the_finals(self):
        (product,) = farm.record(layers(4, 4, bias=False), integers(4)).products
        for device, idle in (("cuda:0", 1), ("cuda:1", 0)):
            recording = farm.Recording()
            recording.products[product._replace(device=torch.device(device))] = 1
            with mock.patch("subprocess.run") as run, mock.patch("kernelfarm.torch._tuning.load"):
                run.return_value.returncode = 0
                farm.tune(recording, "idle")
            (command,) = (call.args[0] for call in run.call_args_list if "ctest" in call.args[0])
            self.assertIn(f"KERNELFARM_IDLE_CALLER={idle}", command)
