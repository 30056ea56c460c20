"""The jungle race as it looks on the table. Points on the table are complex numbers, x + iy (mm)."""
