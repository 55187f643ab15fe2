"""Scores every premise of the shipped counterfactual items, token by token, into data/counterfactuals/.

    python -m scripts.score_counterfactuals roberta        needs the extra `reference`: pip install -e '.[reference]'
    python -m scripts.score_counterfactuals embedded --model local:ibm-granite/granite-3.3-2b-instruct

With --approved it scores the items that you approved, into SNOWLAB_HOME. The same command again goes on from
where it stopped.
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from core.datasets.counterfactuals import approved
from core.datasets.counterfactuals.items import FOLDER, pairs
from core.errors import SnowlabError
from core.models.base import Scorer
from core.models.registry import open_model

ROBERTA = "FacebookAI/roberta-large"
Score = Callable[[str], list[tuple[str, float | None]]]


def masked(name: str, threads: int) -> Score:
    """Pseudo-log-likelihood (Salazar et al. 2020): each token is masked in turn, and predicted from all the others."""
    try:
        import torch
        from transformers import AutoTokenizer, RobertaForMaskedLM
    except ImportError:
        raise SnowlabError("RoBERTa needs torch and transformers: pip install -e '.[reference]'") from None

    torch.set_num_threads(threads)
    tokenizer, model = AutoTokenizer.from_pretrained(name), RobertaForMaskedLM.from_pretrained(name).eval()

    def score(text: str) -> list[tuple[str, float | None]]:
        ids = torch.tensor(tokenizer(text)["input_ids"])
        places = torch.arange(1, len(ids) - 1)
        rows = places - 1
        copies = ids.repeat(len(places), 1)
        copies[rows, places] = tokenizer.mask_token_id
        with torch.inference_mode():
            hidden = model.roberta(copies).last_hidden_state[rows, places]  # the head is needed only at the masks
            logprobs = model.lm_head(hidden).log_softmax(-1)[rows, ids[places]]
        return [(str(tokenizer.decode([i])), p) for i, p in zip(ids[places].tolist(), logprobs.tolist(), strict=True)]

    return score


def causal(name: str) -> Score:
    if not isinstance(model := open_model(name), Scorer):
        raise SnowlabError(f"{name} cannot score a text. Name an embedded model, as local:<hub id>.")
    return lambda text: [(token.text, token.logprob) for token in model.score(text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scoring", choices=["roberta", "embedded"])
    parser.add_argument("--model", help="for `embedded`")
    parser.add_argument("--approved", action="store_true")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--threads", type=int, default=1, help="for `roberta`")
    args = parser.parse_args()
    if args.scoring == "embedded" and not args.model:
        parser.error("embedded needs --model")
    chosen, folder = (approved.pairs(), approved.folder()) if args.approved else (pairs(), FOLDER)
    name, out = args.model or ROBERTA, args.out or folder / f"{args.scoring}.jsonl"
    rows = [json.loads(line) for line in out.read_bytes().splitlines()] if out.exists() else []
    if others := {row["model"] for row in rows} - {name}:
        raise SnowlabError(f"{out} holds the figures of {others.pop()}. Delete it, or choose another with --out.")
    done = {row["text"] for row in rows}
    premises = dict.fromkeys(premise for pair in chosen for item in pair for premise in item.chain.premises)
    left = [premise for premise in premises if premise not in done]
    if not left:
        return
    score = masked(name, args.threads) if args.scoring == "roberta" else causal(name)
    for count, text in enumerate(left, len(premises) - len(left) + 1):
        tokens = [(piece, None if p is None else round(p, 3)) for piece, p in score(text)]
        with out.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"model": name, "text": text, "tokens": tokens}) + "\n")
        print(f"\r{count} of {len(premises)}", end="", file=sys.stderr)
    print(file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except SnowlabError as error:
        sys.exit(str(error))
