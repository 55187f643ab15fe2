"""Messages in, a stream of text out: an OpenAI-compatible endpoint, or the embedded model."""
