"""From the evidence and the checks to a confidence and a route."""
