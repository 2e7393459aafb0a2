"""The proposer that rests on white space, alignment and rules together."""
