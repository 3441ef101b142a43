"""The command line. A command is one module, with EXAMPLES, `configure` and `execute`."""
