"""Runs the rvcalc firmware on QEMU, or talks to a flashed board."""
