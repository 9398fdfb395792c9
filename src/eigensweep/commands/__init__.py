"""What each command does. `cli` parses the words."""
