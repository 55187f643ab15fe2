"""The guided tour, and the presenter view of it."""
