"""The exact search for the weights whose ranks best match the answers."""
