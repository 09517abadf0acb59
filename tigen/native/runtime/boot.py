"""What runs before data memory is set up."""

from tigen.native.language import asm, resident


@resident
def clear_scratchpad() -> None:
    """The console's random seed, which varies with the time spent on its menu, waits in R15 for `system.start`."""
    asm("""
       MOV  @>83C0,R15
       CLR  R12
       LI   R14,>8C02
       LI   R0,>8320
again  CLR  *R0+
       CI   R0,>8400
       JNE  again
       RT
""")
