"""The nouns that every layer shares. No input, output or decisions."""
