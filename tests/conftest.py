import gc

gc.set_threshold(50_000)  # as in the command; at Python's usual rate, looking for garbage is a sixth of the tests' time
