"""What every page needs of the server: who is looking, links to share, and the first moments after a start."""
