"""The engines that read the text layer."""
