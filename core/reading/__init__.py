"""What a reply says, whatever the task."""
