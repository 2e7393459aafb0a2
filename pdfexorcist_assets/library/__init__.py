"""The Python interface, a thin layer over the pipeline. The top package says which names are public."""
