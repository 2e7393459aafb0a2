"""Tell people what needs them: the conditions that call for an alert, the outbox, and the delivery."""
