"""The command line: reads settings and wires the other packages together."""
