"""A stand-in for a GPU, which computes on the CPU.

Like a real one, it refuses to mix the two devices' tensors, and to read its own as arrays.
"""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.weak import WeakIdKeyDictionary

GPU, CPU = torch.device("mps"), torch.device("cpu")
_MAY_MIX = ("copy_", "_has_compatible_shallow_copy_type", "new_tensor")


def _is_device(value):
    return isinstance(value, torch.device) or (isinstance(value, str) and value in ("mps", "cpu"))


class PretendGpu(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self._placed, self.operations = WeakIdKeyDictionary(), 0

    def _on_gpu(self, tensor):
        return self._placed.get(tensor, False)

    def __torch_function__(self, function, types, arguments=(), options=None):
        name, options = function.__name__, options or {}
        attribute = getattr(getattr(function, "__self__", None), "__name__", "")
        if (name, attribute) == ("__get__", "device"):
            return GPU if self._on_gpu(arguments[0]) else CPU
        if (name, attribute) == ("__set__", "data"):
            self._placed[arguments[0]] = self._on_gpu(arguments[1])
            return function(*arguments)
        if name in ("_parse_to", "device"):
            return function(*arguments, **options)
        given = tree_leaves((arguments, options))
        tensors = [each for each in given if isinstance(each, torch.Tensor)]
        on_gpu = any(map(self._on_gpu, tensors))
        if name in ("numpy", "__array__") and on_gpu:
            raise AssertionError("a tensor on the GPU is read as an array")
        if name in ("to", "cpu") or any(map(_is_device, given)):
            named = [torch.device(each) == GPU for each in given if _is_device(each)]
            on_gpu = named[0] if named else name == "to" and self._on_gpu(tensors[-1])
        elif name in _MAY_MIX or (name in ("__getitem__", "__setitem__") and self._on_gpu(tensors[0])):
            on_gpu = self._on_gpu(tensors[0])
        elif on_gpu and any(each.dim() and not self._on_gpu(each) for each in tensors):
            raise AssertionError(f"{name} mixes the CPU's tensors with the GPU's")
        arguments, options = tree_map(lambda each: CPU if _is_device(each) else each, (arguments, options))
        result = function(*arguments, **options)
        if name in ("to", "cpu") and result is arguments[0] and on_gpu != self._on_gpu(result):
            result = result.clone()
        for each in tree_leaves(result):
            if isinstance(each, torch.Tensor):
                self._placed[each] = on_gpu
        self.operations += on_gpu
        return result
