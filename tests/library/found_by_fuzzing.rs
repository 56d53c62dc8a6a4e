//! Inputs that once broke an invariant.
