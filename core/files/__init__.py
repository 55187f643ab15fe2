"""Downloads, imports and exports."""
