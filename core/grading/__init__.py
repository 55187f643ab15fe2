"""From a question and a reply to a grade, for any dataset. It calls no model."""
