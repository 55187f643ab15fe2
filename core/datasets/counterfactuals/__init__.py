"""Du et al.'s counterfactual inference: does a model follow premises that it knows to be false?"""
