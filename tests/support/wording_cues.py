"""Simple classifiers that try to tell a chain's label from its wording, scored by leave-one-out."""

import re

import numpy as np

NEGATION = {"not", "no", "never", "cannot", "nobody", "nothing"}


def words(text):
    return re.findall(r"[a-z]+", text.lower())


def bag(texts):
    sets = [set(words(text)) for text in texts]
    vocabulary = sorted(set().union(*sets))
    return np.array([[word in held for word in vocabulary] for held in sets], float)


def cues(chain):
    given, asked = set(words(" ".join(chain.premises))), words(chain.hypothesis)
    new = [word for word in asked if word not in given and word not in NEGATION]
    negated, denied = bool(given & NEGATION), bool(set(asked) & NEGATION)
    strong = bool(given & {"only", "always", "all", "every"})
    return [negated, denied, negated != denied, strong, len(new), bool(new), len(new) / len(asked), len(asked)]


def ridge(x, y):
    kernel = x @ x.T + 100  # the constant stands for an intercept that is hardly penalised
    hat = kernel @ np.linalg.inv(kernel + np.eye(len(y)))
    return (hat @ y - np.diag(hat) * y) / (1 - np.diag(hat))


def neighbours(x, y):
    distance = ((x[:, None] - x[None]) ** 2).sum(-1) + np.diag([np.inf] * len(y))
    return y[np.argsort(distance, kind="stable")[:, :7]].sum(1)


def accuracies(chains, entailed):
    y = np.where(entailed, 1.0, -1.0)
    surface = np.array([cues(chain) for chain in chains], float)
    surface = (surface - surface.mean(0)) / surface.std(0)
    features = {
        "hypothesis words": bag(chain.hypothesis for chain in chains),
        "premise words": bag(" ".join(chain.premises) for chain in chains),
        "all words": bag(" ".join([*chain.premises, chain.hypothesis]) for chain in chains),
        "negation, overlap and length": surface,
    }
    return {
        (name, classify.__name__): float(np.mean(np.sign(classify(x, y)) == y))
        for name, x in features.items()
        for classify in (ridge, neighbours)
    }
