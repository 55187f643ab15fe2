"""The Collections page, the control that adds to one, and its lesson."""
