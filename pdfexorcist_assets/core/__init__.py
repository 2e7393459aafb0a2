"""The stages between reading and publishing, as pure functions of the model."""
