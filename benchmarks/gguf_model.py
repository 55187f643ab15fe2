"""SmolLM2 or Granite as a GGUF file, for llama-server."""

import json
from pathlib import Path

import gguf
import numpy as np

from core.models.embedded.weights import Weights


def write_gguf(folder: Path, target: Path, *, quantised: bool = False) -> None:
    """At 16 bits, or as Q8_0."""
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    heads, kv_heads, layers = (config[f"num_{n}"] for n in ("attention_heads", "key_value_heads", "hidden_layers"))
    writer = gguf.GGUFWriter(target, config["model_type"])
    if granite := config["model_type"] == "granite":
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    ids = {**tokenizer["model"]["vocab"], **{token["content"]: token["id"] for token in tokenizer["added_tokens"]}}
    vocabulary = sorted(ids, key=ids.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("refact" if granite else "smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_text())["chat_template"])

    weights, names = (
        Weights(sorted(folder.glob("*.safetensors"))),
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers),
    )
    parts = [f"self_attn.{p}_proj" for p in "qkvo"] + [f"mlp.{p}_proj" for p in ("gate", "up", "down")]
    parts += ["input_layernorm", "post_attention_layernorm"]
    for name in ["model.embed_tokens", "model.norm", *(f"model.layers.{i}.{p}" for i in range(layers) for p in parts)]:
        tensor = np.concatenate(list(weights.chunks(f"{name}.weight"))).squeeze()
        if n := {"q_proj": heads, "k_proj": kv_heads}.get(name[-6:]):  # llama.cpp interleaves the rotary halves
            tensor = tensor.reshape(n, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        stored = f"{names.get_name(name)}.weight"
        if quantised and tensor.ndim > 1:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(stored, gguf.quantize(tensor, kind), raw_dtype=kind)
        else:
            writer.add_tensor(stored, tensor.astype(np.float16) if tensor.ndim > 1 else tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
