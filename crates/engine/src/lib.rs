//! Vector kernels for finite subtraction games, and parallel sweeps.
