from dataclasses import replace

from tigen.spec.pig import SPEC as BASE

SPEC = replace(BASE, name="hog", title="HOG", file="HOG", goal=50, computer=replace(BASE.computer, holds_at=15))
