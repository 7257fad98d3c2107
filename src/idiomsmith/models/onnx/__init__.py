"""Builds and runs int8 ONNX graphs, without PyTorch."""
