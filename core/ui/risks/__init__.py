"""The Risk factors page."""
