"""The shapes of model that we can convert: Llama, and Granite, which is Llama plus four multipliers."""

from dataclasses import dataclass
from typing import Any

from ...errors import SnowlabError

BLOCK = 32  # weights that share one scale
MAX_CONTEXT = 8192


@dataclass(frozen=True)
class Architecture:
    layers: int
    hidden: int
    heads: int
    kv_heads: int
    head_size: int
    context: int
    epsilon: float
    rope_theta: float
    tied: bool
    embedding_multiplier: float
    residual_multiplier: float
    attention_multiplier: float
    logits_scaling: float


def unsupported(name: str, why: str) -> SnowlabError:
    return SnowlabError(
        f"The embedded runtime cannot run {name}: {why}. It takes Llama-style models such as Granite 3.3 and "
        "SmolLM2. Serve this one with Ollama (https://ollama.com) and ask for ollama:NAME."
    )


def read_architecture(name: str, config: dict[str, Any]) -> Architecture:
    """Refuses anything that the graph would compute wrongly."""
    if config.get("model_type") not in ("llama", "granite"):
        raise unsupported(name, f"its architecture is {config.get('model_type', 'not stated')}")
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    obstacles = {
        "it scales its rotary positions": rope.get("rope_type", rope.get("type", "default")) != "default",
        "it interleaves its rotary positions": config.get("rope_interleaved"),
        "its layers have biases": config.get("attention_bias") or config.get("mlp_bias"),
        "its activation is not SiLU": config.get("hidden_act", "silu") != "silu",
        "its weights are already quantised": config.get("quantization_config"),
        f"its width is no multiple of {BLOCK}": any(
            config.get(size, 0) % BLOCK for size in ("hidden_size", "intermediate_size")
        ),
    }
    for why, present in obstacles.items():
        if present:
            raise unsupported(name, why)
    try:
        heads = config["num_attention_heads"]
        head_size = config.get("head_dim") or config["hidden_size"] // heads
        return Architecture(
            layers=config["num_hidden_layers"],
            hidden=config["hidden_size"],
            heads=heads,
            kv_heads=config.get("num_key_value_heads") or heads,
            head_size=head_size,
            context=min(config.get("max_position_embeddings", 2048), MAX_CONTEXT),
            epsilon=config.get("rms_norm_eps", 1e-6),
            rope_theta=rope.get("rope_theta") or config.get("rope_theta", 10_000.0),
            tied=config.get("tie_word_embeddings", False),
            embedding_multiplier=config.get("embedding_multiplier", 1.0),
            residual_multiplier=config.get("residual_multiplier", 1.0),
            attention_multiplier=config.get("attention_multiplier", head_size**-0.5),
            logits_scaling=config.get("logits_scaling", 1.0),
        )
    except KeyError as missing:
        raise unsupported(name, f"its config.json lacks {missing}") from None
