"""One module a pass. Each has `run(code)`, and `tigen.compiler.optimiser` lists them in order."""
