"""Commands on a graph of stated trust."""
