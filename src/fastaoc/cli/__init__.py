"""The command line. A command is one module, with `configure(parser)` and `execute(arguments)`."""
