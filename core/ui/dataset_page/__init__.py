"""The stage that every dataset page shares."""
