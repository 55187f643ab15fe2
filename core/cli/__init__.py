"""The `snowlab` command. Each command imports what it needs when it runs, to start quickly."""
