"""What runs before data memory is set up."""

from tigen.native.language import asm, resident


@resident
def clear_scratchpad() -> None:
    asm("""
       CLR  R12
       LI   R14,>8C02
       LI   R0,>8320
again  CLR  *R0+
       CI   R0,>8400
       JNE  again
       CLR  R15
       RT
""")
