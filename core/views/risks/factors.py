"""What each risk factor means, in words for the page that shows it."""

_OWN = {
    "flights": {
        "depth": "Flights from the start to the farthest city that it reaches.",
        "branching": "The most flights that leave one city.",
        "flights": "Flights in the list.",
        "order": "Sorted, if the list has each city's arrival before its departures.",
    },
    "primes": {"size": "The number itself.", "last_digit": "The number's last digit."},
    "senators": {"senators": "How many senators the state has had.", "college": "The college that is asked about."},
    "terms": {
        "frequency": "Mentions of the term in the whole corpus.",
        "article_length": "Words in the term's article.",
        "other_terms": "Other terms that its article mentions.",
        "other_terms_length": "Words in the articles of the terms that it mentions.",
    },
    "rules": {
        "rules": "How many if-then rules it is given.",
        "facts": "How many facts it is given.",
        "arguments": "How many people or animals.",
        "predicates": "How many properties and verbs.",
        "depth": "How many rules deep the proof goes.",
        "worked_examples": "Solved examples in the prompt.",
    },
    "counterfactuals": {
        "likelihood_fall": "How much less likely RoBERTa finds the premises than their factual twins, in nats.",
        "embedded_fall": "How much less likely the embedded model finds the premises than their twins, in nats.",
        "belief": "Whether real-world belief gives the right answer too.",
        "premises": "Counterfactual, or the factual twin.",
        "items": "Shipped, or your own.",
    },
}
_OF_ANY_TASK = {
    "label": "The right answer.",
    "prompt_length": "Characters in the prompt.",
    "condition": "The prompt's style and temperature.",
}


def spoken(factor: str) -> str:
    return factor.replace("_", " ")


def meaning(task: str | None, factor: str) -> str:
    """Empty for a table's own columns, which may use our names for other things."""
    return {**_OF_ANY_TASK, **_OWN[task]}.get(factor, "") if task in _OWN else ""
