"""Design-space studies on a fast, exact replacement for SimpleScalar's sim-outorder."""

__version__ = "0.1.0"
