"""One module per subcommand, named for it, each defining `command`."""
