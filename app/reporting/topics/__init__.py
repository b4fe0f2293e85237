"""The subjects that the result of one fit may have. Each is a `Topic`, declared in its own file."""
