"""The verifier: it plays a program and its reference model together, and judges by the screen."""
