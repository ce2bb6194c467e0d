"""Exports an extractive question-answering model as an 8-bit folder for `minutebook eval compression --reader`."""

import argparse
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("out", type=Path)
parser.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
arguments = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(arguments.model)
tokenizer.save_pretrained(arguments.out)
model = AutoModelForQuestionAnswering.from_pretrained(arguments.model, attn_implementation="eager").eval()
example = tokenizer("Who?", "Ana did.", return_tensors="pt")
inputs, outputs = ["input_ids", "attention_mask"], ["start_logits", "end_logits"]
axes = {name: {1: "tokens"} for name in (*inputs, *outputs)}
names = {"input_names": inputs, "output_names": outputs, "dynamic_axes": axes}
weights = arguments.out / "model.onnx"
torch.onnx.export(model, tuple(example[name] for name in inputs), weights, opset_version=17, dynamo=False, **names)
# Seven bits, since eight overflow on processors without VNNI.
quantize_dynamic(weights, weights, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
