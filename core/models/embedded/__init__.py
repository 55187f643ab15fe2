"""A Llama-family model at 8 bits on onnxruntime, converted once from its maker's safetensors."""
