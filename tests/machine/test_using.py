import pytest

from tigen.machine import using


@pytest.mark.parametrize(
    ("image", "values", "rows"),
    [
        ("## ## ##.# ##.##", (2.5, -2.5, 1.25, -0.005), [" 3 -3  1.3  -.01"]),
        ("#.## .## ## +.## -#.#", (-0.5, -0.5, -0.4, 0.5, -0.04), ["-.50 *** -0 +.50  -.0"]),
        ("# ##. +# -##", (0, 0.2, 0, 123), ["0   . +0 ***"]),
        ("#^^^^ .#^^^^ ##^^^^ +#.#^^^^", (5, 5, 5, 5), ["***** .5E+01  5E+00 +5.0E+00"]),
        ("##^^^^^^ ##.#^^^^ ##.#^^^^", (5, 9.99, 1e100), [" 5E+000^  1.0E+01  1.0E+**"]),
        ("<#####><###>", ("AB", "ABCD"), ["<AB   ><***>"]),
        ("A## B##.", (1, 2, 3), ["A 1 B 2.", "A 3 B"]),
        ("HELLO", (), ["HELLO"]),
    ],
)
def test_formats_as_the_firmware_fills_them(image, values, rows):
    assert using.rows(image, values) == rows


@pytest.mark.parametrize("image", ["", "HELLO", "#" * 15, "#" * 11 + "^^^^"])
def test_image_errors(image):
    with pytest.raises(using.BadImage):
        using.rows(image, [1])
