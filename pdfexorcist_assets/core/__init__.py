"""The stages between reading and publishing, as pure functions of the model."""

# In the order in which they run. Each is a folder here, and imports only the ones before it.
STAGES = ("text", "words", "propose", "arrange", "locate", "correct", "conform", "check", "route")
