"""Makes ONNX graphs small enough to ship, and quick on a processor."""

from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from torch import Tensor

BLOCK = 64
SHARED = "shared.bin"


def to_eight_bits(path: Path) -> None:
    """Weights keep to 7, or processors without VNNI would overflow, and give other answers."""
    quantize_dynamic(path, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def in_four_bits(weights: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers from -8 to 7, and the step of each block of them."""
    blocks = weights.reshape(-1, BLOCK)
    steps = blocks.gather(1, blocks.abs().argmax(1, keepdim=True)) / -8 + 1e-12
    return (blocks / steps).round().clamp(-8, 7), steps


def to_four_bits(path: Path) -> None:
    """
    Weights are stored in four bits, but multiplied in eight, which is twice as fast as ONNX Runtime's own four-bit
    product. The graph unpacks them, and the runtime folds that into constants when it loads.
    """
    words = MatMulNBitsQuantizer(onnx.load(path), block_size=BLOCK, is_symmetric=True, op_types_to_quantize=("Gather",))
    words.process()
    model = words.model.model
    constants = {each.name: each for each in model.graph.initializer}
    copies = {node.output[0]: node.input[0] for node in model.graph.node if node.op_type == "Identity"}
    unpacking: list[onnx.NodeProto] = []
    unpacked: set[str] = set()

    def constant(name: str, values: Tensor) -> str:
        model.graph.initializer.append(numpy_helper.from_array(values.numpy(), name))
        return name

    def step(op: str, *inputs: str, output: str = "", to: int | None = None) -> str:
        unpacking.append(helper.make_node(op, inputs, [output or f"{inputs[0]}.{op}"], to=to))
        return str(unpacking[-1].output[0])

    def unpack(name: str) -> None:
        weights = torch.tensor(numpy_helper.to_array(constants[name])).T
        whole, steps = in_four_bits(weights)
        packed = helper.make_tensor(f"{name}.4", TensorProto.INT4, whole.shape, pairs_of(whole), raw=True)
        model.graph.initializer.remove(constants[name])
        model.graph.initializer.append(packed)
        scales = step("Cast", constant(f"{name}.steps", steps.half()), to=TensorProto.FLOAT)
        blocks = step("Mul", step("Cast", packed.name, to=TensorProto.FLOAT), scales)
        step("Transpose", step("Reshape", blocks, constant(f"{name}.shape", torch.tensor(weights.shape))), output=name)
        scaled = step("Div", name, constant(f"{name}.scale", weights.abs().amax(1) / 63))
        step("Cast", step("Round", scaled), output=f"{name}.8", to=TensorProto.INT8)

    for node in model.graph.node:
        if node.op_type == "MatMul" and (name := copies.get(node.input[1], node.input[1])) in constants:
            if name not in unpacked:
                unpack(name)
                unpacked.add(name)
            if copies.get(node.input[0], node.input[0]) not in constants:
                node.op_type, node.domain = "DynamicQuantizeMatMul", "com.microsoft"
                node.input[1:] = [f"{name}.8", f"{name}.scale"]
    nodes = [*unpacking, *model.graph.node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    onnx.save(model, path)


def pairs_of(whole: Tensor) -> bytes:
    """Two numbers a byte, the first in the low half."""
    halves = whole.flatten().to(torch.int8).view(torch.uint8) & 15
    return bytes((halves[::2] | halves[1::2] << 4).numpy().tobytes())


def share_weights(first: Path, second: Path) -> None:
    """Moves what both graphs hold, which is their frozen part, to one file."""
    models = [onnx.load(path) for path in (first, second)]
    large = [[each for each in model.graph.initializer if len(each.raw_data) > 4096] for model in models]
    common = {each.raw_data for each in large[0]} & {each.raw_data for each in large[1]}
    offsets: dict[bytes, int] = {}
    with first.with_name(SHARED).open("wb") as shared:
        for tensor in (each for each in (*large[0], *large[1]) if each.raw_data in common):
            if tensor.raw_data not in offsets:
                offsets[tensor.raw_data] = shared.tell()
                shared.write(tensor.raw_data)
            set_external_data(tensor, SHARED, offsets[tensor.raw_data], len(tensor.raw_data))
            tensor.ClearField("raw_data")
    for path, model in zip((first, second), models, strict=True):
        path.write_bytes(model.SerializeToString())
