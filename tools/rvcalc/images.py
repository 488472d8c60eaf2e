"""Finds the firmware images and the model."""

from .boards import IS_CHECKOUT, home
from .machines import Built, installed_build


def find() -> Built:
    return Built(home() / "build") if IS_CHECKOUT else Built(home(), installed_build)
